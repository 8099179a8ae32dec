"""Rounds and counts as routes, pages and documents show them, in the reader's language."""
