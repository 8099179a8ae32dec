"""Webhooks: the feed of changes, sent to endpoints."""
