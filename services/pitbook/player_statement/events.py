"""What the trail records of players' statements."""

from pitbook.access.trail import TrailEvent


class StatementExported(TrailEvent, tag="player_statement_exported"):
    player: str
    file: str
