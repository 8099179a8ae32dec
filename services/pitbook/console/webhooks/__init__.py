"""Endpoints and their deliveries."""
