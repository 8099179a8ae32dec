"""The double-entry ledger: transfers, and the balances that they add up to."""
