"""Whether the book takes an event: its shape, then its values, then what the book already holds."""
