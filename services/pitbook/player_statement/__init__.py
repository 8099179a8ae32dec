"""A player's signed statement: every hand and exchange, and nothing of anyone else."""
