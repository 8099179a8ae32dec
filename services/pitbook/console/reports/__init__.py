"""The daily reports: their calendar, each on screen, and their versions compared."""
