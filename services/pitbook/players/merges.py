"""Which ids are one person. A merge is one link from an id to another, so it is undone exactly."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.reading import read_last_of_types
from pitbook.log.rows import columns, read_rows
from pitbook.players.answers import Person
from pitbook.players.events import PLAYERS, PlayerMerged, PlayerUnmerged
from pitbook_domain.catalogue import type_of
from pitbook_domain.round.view import write_time


class _Link(NamedTuple):
    player: str
    merged_into: str
    merged_by: str
    merged_at: datetime


_KEPT = """
    WITH RECURSIVE above (player, kept, steps) AS (
        SELECT player, merged_into, 1 FROM player_merges WHERE player = ANY(%s)
        UNION ALL
        SELECT above.player, merged_into, steps + 1
        FROM above JOIN player_merges AS next ON next.player = above.kept
    )
    SELECT DISTINCT ON (player) player, kept FROM above ORDER BY player, steps DESC
"""
_BELOW = f"""
    WITH RECURSIVE below AS (
        SELECT * FROM player_merges WHERE merged_into = %s
        UNION ALL
        SELECT next.* FROM below JOIN player_merges AS next ON next.merged_into = below.player
    )
    SELECT {columns(_Link)} FROM below ORDER BY merged_at, player
"""


def kept_ids(connection: Connection, ids: Collection[str]) -> dict[str, str]:
    """For each of these that was merged, the id under which it now counts."""
    return dict(connection.execute(_KEPT, (list(ids),)).fetchall())


def person_of(connection: Connection, player: str) -> Person:
    kept = kept_ids(connection, [player]).get(player, player)
    links = read_rows(connection, _Link, _BELOW, [kept])
    return {
        "player": kept,
        "ids": [kept, *(link.player for link in links)],
        "merges": [
            {"player": merged, "into": into, "by": by, "at": write_time(at)}
            for merged, into, by, at in links
        ],
    }


def has_merges(connection: Connection) -> bool:
    return connection.execute("SELECT FROM player_merges LIMIT 1").rowcount > 0


def is_any_changed_since(connection: Connection, moment: datetime) -> bool:
    """Whether a merge was made or undone."""
    last = read_last_of_types(connection, PLAYERS, map(type_of, (PlayerMerged, PlayerUnmerged)))
    return any(record.recorded_at >= moment for record in last)
