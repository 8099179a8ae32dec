"""What is logged of a player. Who they are stands beside the log, where it can be blanked."""

from datetime import date

from pitbook.access.trail import TRAIL, TrailEvent
from pitbook_domain.catalogue import Blob, StaffEvent

PLAYERS = "players"


class PlayerEvent(StaffEvent):
    STREAMS = (PLAYERS, TRAIL)

    player: str


class PlayerIdentified(PlayerEvent, tag="player_identified"):
    identity: Blob


class PlayerMerged(PlayerEvent, tag="player_merged"):
    into: str


class PlayerUnmerged(PlayerEvent, tag="player_unmerged"):
    into: str


class RegisterExported(TrailEvent, tag="cash_register_exported"):
    file: str
    day: date | None
    to: date | None
