"""The cash register."""
