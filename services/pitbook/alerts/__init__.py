"""Alerts: what the watch finds in play and counts, and what operators make of it."""
