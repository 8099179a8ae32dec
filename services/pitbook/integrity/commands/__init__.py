"""The commands that prove the book and keep it safe."""
