"""Actual against theoretical win, and each table's edge."""
