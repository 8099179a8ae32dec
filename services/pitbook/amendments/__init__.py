"""Putting the book right: amendments that one person proposes and another approves."""
