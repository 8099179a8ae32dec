"""A patron's claim about a round, the notes taken on it, and how it was resolved."""
