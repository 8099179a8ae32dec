"""The daily report, the audit log and redaction."""
