"""Finds, starts and watches the local servers. It knows nothing of the book."""
