"""Rounds: reading them from the log, settling them, and finding them again."""
