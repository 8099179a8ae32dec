"""Voiding or refunding all the rounds that a fault touched."""
