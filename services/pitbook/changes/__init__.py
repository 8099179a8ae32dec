"""The feed of changes: what other systems follow."""
