"""Running the whole service on one machine, and telling how it is doing."""
