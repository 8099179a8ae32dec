"""Signing in and out, one's own account, and choosing a language."""
