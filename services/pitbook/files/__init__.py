"""The one reader of files as people save them, and the one writer of tables."""
