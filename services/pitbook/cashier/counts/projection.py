"""The tables `counts`, `count_horizons` and `count_plays`, and the only SQL that writes them."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from pitbook.cashier.counts.recounting import Recount, earliest_of, moved_by
from pitbook.ledger.projection import post
from pitbook.ledger.transfers import Transfer
from pitbook.log.database import Connection, sync_rows
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.stored import read_day
from pitbook_domain.book_events import TableAmended
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.chip_postings import unit_at_cage
from pitbook_domain.counts.legs import Leg, difference, legs_of
from pitbook_domain.counts.tally import TableCounts
from pitbook_domain.counts.timeline import BEGINNING, Point
from pitbook_domain.events import DropCounted, Event
from pitbook_domain.money import Unit

_ON_THE_SHEET = frozenset((*kinds_of(Event, Affects.COUNT_SHEET), TableAmended))
# Where positions start, well past those of the round or event of the same `seq`.
_FIRST_MOVED, _FIRST_COUNTED = 1_000_000, 3_000_000
_PLAY_COLUMNS = ("stream", "start_at", "start_seq", "end_at", "end_seq", "play")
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
    transfers: list[Transfer] = []
    for own in progress:
        is_on_the_sheet = not _ON_THE_SHEET.isdisjoint(map(type, own.events))
        if is_on_the_sheet:
            transfers += _movements(connection, own)
        # Most batches hold only play since the last count, and end here.
        is_late = own.stream in horizons and earliest_of(own) <= horizons[own.stream]
        if own.station and (is_on_the_sheet or is_late):
            transfers += _recount(connection, own, own.station.setup.unit)
    post(connection, transfers)


def _movements(connection: Connection, own: Progress) -> Iterator[Transfer]:
    """The drop, and what amendments change of the money that events move by themselves."""

    def unit_of(leg: Leg) -> Unit:
        return own.station.setup.unit if own.station else unit_at_cage(leg.event)

    for event in [event for event in own.events if type(event) in _ON_THE_SHEET]:
        legs: list[tuple[Unit, Leg]] = []
        if isinstance(event, DropCounted):
            legs = [(unit_of(leg), leg) for leg in legs_of([event])]
        elif isinstance(event, TableAmended):
            sides = moved_by(connection, own.stream, event)
            for unit in sorted({unit_of(leg) for side in sides for leg in side}):
                before, after = ([leg for leg in side if unit_of(leg) == unit] for side in sides)
                legs += [(unit, leg) for leg in difference(before, after, event)]
        yield from _transfers(own.stream, legs, _FIRST_MOVED)


def _recount(connection: Connection, own: Progress, unit: Unit) -> list[Transfer]:
    stream = own.stream
    held_plays = connection.execute(
        f"SELECT ctid, {', '.join(_PLAY_COLUMNS)} FROM count_plays WHERE stream = %s", (stream,)
    ).fetchall()
    known = {
        (Point(start_at, start_seq), Point(end_at, end_seq)): play
        for _, _, start_at, start_seq, end_at, end_seq, play in held_plays
    }
    recount, transfers = Recount(connection, own, unit.code, known), list[Transfer]()
    for _, legs in recount.differences():
        transfers += _transfers(stream, ((unit, leg) for leg in legs), _FIRST_COUNTED)
    _write_counts(connection, stream, recount.as_of(own.events[-1].seq))
    plays = [(stream, *start, *end, play) for (start, end), play in recount.plays.items()]
    sync_rows(connection, "count_plays", _PLAY_COLUMNS, held_plays, plays)
    return transfers


def _write_counts(connection: Connection, stream: str, counted: TableCounts) -> None:
    held = connection.execute(
        "SELECT ctid, stream, day, sheet FROM counts WHERE stream = %s", (stream,)
    )
    rows = [(stream, count.day, encode_sorted(count)) for count in counted.counts]
    sync_rows(connection, "counts", ("stream", "day", "sheet"), held.fetchall(), rows)
    if counted.horizon == BEGINNING:
        connection.execute("DELETE FROM count_horizons WHERE stream = %s", (stream,))
    else:
        connection.execute(_WRITE_HORIZON, (stream, counted.horizon.at))


def _transfers(stream: str, legs: Iterable[tuple[Unit, Leg]], first: int) -> Iterator[Transfer]:
    """The legs of one event."""
    for position, (unit, leg) in enumerate(((u, leg) for u, leg in legs if leg.amount), first):
        route, event = leg.route if leg.amount > 0 else leg.route.reversed(), leg.event
        yield Transfer(
            stream=stream,
            day=route.day,
            source=event.seq,
            position=position,
            round=None,
            at=event.at,
            played_at=None,
            currency=unit.code,
            decimals=unit.decimals,
            seq=event.seq,
            event=event.id,
            cause=route.cause,
            debit=route.debit,
            credit=route.credit,
            amount=abs(leg.amount),
            posted_day=read_day(event.gaming_day),
            player=route.player or None,
        )


FOLLOWERS = [Follower(("counts", "count_horizons", "count_plays"), _follow, name="counts")]
