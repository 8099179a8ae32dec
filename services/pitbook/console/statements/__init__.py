"""Uploading a statement, and working through its breaks."""
