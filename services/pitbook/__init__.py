"""The service: one folder for each capability, wired together at the top."""
