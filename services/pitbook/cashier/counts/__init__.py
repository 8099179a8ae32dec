"""Each table's daily count, and its transfers."""
