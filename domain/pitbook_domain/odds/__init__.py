"""The odds of a rule set, by combinatorial analysis: basic strategy, the edge and its spread."""
