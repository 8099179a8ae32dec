"""Alerts: what the detectors find in play and counts, and what operators make of it."""
