"""Adding a table, setting it up and retiring it."""
