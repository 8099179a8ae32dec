"""Months, their closing, and the journal."""
