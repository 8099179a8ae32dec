"""The house edge of any rules, and actual against theoretical win."""
