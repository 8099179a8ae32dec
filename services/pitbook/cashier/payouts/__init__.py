"""Payouts made away from the table: what is due, and paying it once."""
