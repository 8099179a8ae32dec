"""The tables `counts`, `count_horizons` and `count_plays`, and the only SQL that writes them."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby

from pitbook.cashier.counts.recounting import Recount, earliest_of, moved_by
from pitbook.ledger.projection import sync_transfers
from pitbook.ledger.transfers import Transfer
from pitbook.log.database import Connection, sync_rows
from pitbook.log.reading import read_ids
from pitbook.rounds.dossiers import events_of
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.stored import read_day
from pitbook_domain.book_events import TableAmended
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.counts.legs import Leg, Route, difference, legs_of
from pitbook_domain.counts.tally import Tally
from pitbook_domain.counts.timeline import BEGINNING, Point
from pitbook_domain.events import (
    ChipsCounted,
    CreditSent,
    DropCounted,
    FillReceived,
    TableClosed,
    TableOpened,
)

_ON_THE_SHEET = frozenset(
    (TableOpened, TableClosed, ChipsCounted, DropCounted, FillReceived, CreditSent, TableAmended)
)
# Where each set's positions start, well past those of the round or event of the same `seq`.
_FIRST_POSITIONS = {"moved": 1_000_000, "recounted": 2_000_000, "counts": 3_000_000}
_PLAY_COLUMNS = ("stream", "start_at", "start_seq", "end_at", "end_seq", "play")
_RECOUNTED = """
    SELECT day, cause, debit, credit, amount, event FROM transfers
    WHERE stream = %s AND key >= 'recounted:' AND key < 'recounted;' ORDER BY seq, position
"""
_WRITE_HORIZON = """
    INSERT INTO count_horizons (stream, at) VALUES (%s, %s)
    ON CONFLICT (stream) DO UPDATE SET at = excluded.at
"""


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    streams = [own.stream for own in progress]
    found = connection.execute(
        "SELECT stream, at FROM count_horizons WHERE stream = ANY(%s)", (streams,)
    )
    horizons: dict[str, datetime] = dict(found.fetchall())
    for own in progress:
        is_on_the_sheet = not _ON_THE_SHEET.isdisjoint(map(type, own.events))
        if is_on_the_sheet:
            _post_movements(connection, own)
        # Most batches hold only play since the last count, and end here.
        is_late = own.stream in horizons and earliest_of(own) <= horizons[own.stream]
        if own.station and (is_on_the_sheet or is_late):
            _recount(connection, own)


def _post_movements(connection: Connection, own: Progress) -> None:
    for event in own.events:
        if isinstance(event, DropCounted):
            _post(connection, own, f"moved:{event.seq}", legs_of([event]))
        elif isinstance(event, TableAmended):
            _post(connection, own, f"moved:{event.seq}", moved_by(connection, own.stream, event))


def _recount(connection: Connection, own: Progress) -> None:
    stream = own.stream
    held_plays = connection.execute(
        f"SELECT ctid, {', '.join(_PLAY_COLUMNS)} FROM count_plays WHERE stream = %s", (stream,)
    ).fetchall()
    known = {(Point(*row[2:4]), Point(*row[4:6])): row[6] for row in held_plays}
    recount = Recount(connection, own, known)
    for amendment, legs in recount.amended():
        _post(connection, own, f"recounted:{amendment.seq}", legs)
    tally = recount.tally()
    # Last, so that a transfer stays on its event even if an amendment has undone its count.
    legs = [*tally.legs, *recount.as_sent()]
    _post(connection, own, "counts", difference(_recounted(connection, stream), legs, None))
    plays = [(stream, *start, *end, play) for (start, end), play in recount.plays.items()]
    sync_rows(connection, "count_plays", _PLAY_COLUMNS, held_plays, plays)
    _write_counts(connection, stream, tally)


def _recounted(connection: Connection, stream: str) -> list[Leg]:
    """What amendments have posted on top of the counts' own transfers."""
    rows = connection.execute(_RECOUNTED, (stream,)).fetchall()
    records = read_ids(connection, stream, {row[5] for row in rows}) if rows else []
    events = {event.id: event for event in events_of(records)}
    return [Leg(Route(*row[:4]), row[4], events[row[5]]) for row in rows]


def _write_counts(connection: Connection, stream: str, tally: Tally) -> None:
    held = connection.execute(
        "SELECT ctid, stream, day, sheet FROM counts WHERE stream = %s", (stream,)
    )
    rows = [(stream, count.day, encode_sorted(count)) for count in tally.counts]
    sync_rows(connection, "counts", ("stream", "day", "sheet"), held.fetchall(), rows)
    if tally.horizon == BEGINNING:
        connection.execute("DELETE FROM count_horizons WHERE stream = %s", (stream,))
    else:
        connection.execute(_WRITE_HORIZON, (stream, tally.horizon.at))


def _post(connection: Connection, own: Progress, key: str, legs: Iterable[Leg]) -> None:
    first_position = _FIRST_POSITIONS[key.partition(":")[0]]
    transfers = [
        _transfer(own, key, position, leg)
        for _, of_day in groupby(legs, key=lambda leg: leg.route.day)
        for position, leg in enumerate(of_day, first_position)
        if leg.amount
    ]
    sync_transfers(connection, own.stream, key, transfers)


def _transfer(own: Progress, key: str, position: int, leg: Leg) -> Transfer:
    route, event = leg.route if leg.amount > 0 else leg.route.reversed(), leg.event
    return Transfer(
        stream=own.stream,
        day=route.day,
        source=event.seq,
        position=position,
        round=None,
        key=key,
        at=event.at,
        currency=own.station.setup.currency if own.station else route.currency,
        seq=event.seq,
        event=event.id,
        cause=route.cause,
        debit=route.debit,
        credit=route.credit,
        amount=abs(leg.amount),
        posted_day=read_day(event.gaming_day),
        player=route.player or None,
    )


FOLLOWERS = [Follower(("counts", "count_horizons", "count_plays"), _follow)]
