"""Cutting a day's report out of one snapshot of the book."""
