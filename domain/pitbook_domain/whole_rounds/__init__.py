"""Rounds that are known by their final hands, and the events that they stand for."""
