"""The watch over the floor: sequential tests that turn play into leads for an operator."""
