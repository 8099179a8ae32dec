"""Finding a round from a table and a rough time, or from who was there."""
