"""Users, for the admin."""
