"""The cashier's work: payouts, table counts and reconciliations."""
