"""The tables `exchanges`, `player_identities` and `player_merges`, and the SQL that writes them."""

from collections.abc import Sequence
from typing import get_args

from pitbook.log.database import Connection, copy_rows
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among
from pitbook.players.events import (
    PLAYERS,
    PlayerEvent,
    PlayerIdentified,
    PlayerMerged,
    PlayerUnmerged,
)
from pitbook.players.exchanges import ExchangeRow
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.stored import read_day
from pitbook_domain.book_events import Insert, Replace, TableAmended
from pitbook_domain.events import Event, Exchanged

_BEARING = frozenset((*get_args(Exchanged), TableAmended))
_COLUMNS = dict.fromkeys(ExchangeRow._fields, "text") | {
    "day": "date",
    "at": "timestamptz",
    "seq": "bigint",
}
_STATEMENTS: dict[type[PlayerEvent], str] = {
    PlayerIdentified: """
        INSERT INTO player_identities (stream, seq, player, digest, recorded_by, recorded_at)
        VALUES (%(stream)s, %(seq)s, %(player)s, %(identity)s, %(sender)s, %(recorded_at)s)
    """,
    PlayerMerged: """
        INSERT INTO player_merges (stream, player, merged_into, merged_by, merged_at)
        VALUES (%(stream)s, %(player)s, %(into)s, %(sender)s, %(recorded_at)s)
    """,
    PlayerUnmerged: "DELETE FROM player_merges WHERE player = %(player)s",
}


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    """The exchanges as amendments have left them."""
    rows = [row for own in progress for row in _new_rows(connection, own)]
    if rows:
        copy_rows(connection, "exchanges", _COLUMNS, rows)


def _new_rows(connection: Connection, own: Progress) -> list[ExchangeRow]:
    rows: list[ExchangeRow] = []
    for event in [event for event in own.events if type(event) in _BEARING]:
        if not isinstance(event, TableAmended):
            rows += _rows_of(own, event, event.seq)
            continue
        for change in event.changes:
            if isinstance(change, Insert):
                rows += _rows_of(own, change.inserted, event.seq, event.amendment)
                continue
            query = "DELETE FROM exchanges WHERE stream = %s AND event = %s"
            connection.execute(query, (own.stream, change.event))
            rows = [row for row in rows if row.event != change.event]
            if isinstance(change, Replace):
                rows += _rows_of(own, change.corrected, event.seq, event.amendment)
    return rows


def _rows_of(
    own: Progress, event: Event, seq: int, amendment: str | None = None
) -> list[ExchangeRow]:
    if not isinstance(event, Exchanged):
        return []
    currency = own.station.setup.currency if own.station else str(event.currency)
    where = (read_day(event.gaming_day), event.at, own.stream, seq, event.id)
    what = (event.type, event.player, event.tender, event.amount, currency)
    return [ExchangeRow(*where, *what, amendment)]


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, PlayerEvent):
            connection.execute(_STATEMENTS[type(event)], event.details | record._asdict())


FOLLOWERS = [Follower(("exchanges",), _follow, name="exchanges")]
PROJECTORS = [
    Projector((PLAYERS,), ("player_identities", "player_merges"), _project, name="players")
]
