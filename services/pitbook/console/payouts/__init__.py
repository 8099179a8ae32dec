"""What is due, and paying it."""
