"""One round: what happened, what the rules owe for it, and what that does to the ledger."""
