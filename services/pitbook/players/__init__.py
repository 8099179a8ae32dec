"""Players: their cash, markers and front money, who they are, and which ids are one person."""
