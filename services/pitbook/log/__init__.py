"""The append-only log, and running projections over it. It knows no blackjack."""
