"""Months: their figures, closing them under two people, and the journal for the accounts."""
