"""Entering a round that the book lacks, as seen on video."""
