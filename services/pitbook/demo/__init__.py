"""A sample casino to try Pitbook on, and simulated play for tests and trials."""
