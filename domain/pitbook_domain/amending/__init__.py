"""From what an operator asks for to the changes that an amendment stores, and their reach."""
