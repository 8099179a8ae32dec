"""Disputes, from the claim to the resolution."""
