"""The floor: every table, and what needs attention."""
