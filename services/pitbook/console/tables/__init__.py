"""The list of tables, and setting each one up."""
