"""One round: its verdict, its replay, its money, and what if it had gone otherwise."""
