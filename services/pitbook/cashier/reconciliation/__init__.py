"""Reconciling a wallet's or a cage's statement with the book, and booking it."""
