"""Blackjack and its money as pure functions: no I/O, clock, SQL or framework."""
