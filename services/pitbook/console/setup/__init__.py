"""The first steps in an empty book."""
