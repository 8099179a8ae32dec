"""Finds, starts and watches the local servers."""
