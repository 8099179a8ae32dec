"""Amendments: what each would change, and the second person's decision."""
