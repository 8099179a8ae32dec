"""Proof that the book is what was recorded: keys, seals, verification and backups."""
