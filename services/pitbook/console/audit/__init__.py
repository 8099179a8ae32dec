"""The audit log, and redaction."""
