"""A page for each player."""
