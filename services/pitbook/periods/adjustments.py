"""What reaches a month after it was closed, and the later month that takes it.

A closing keeps how far each table's stream had been posted. The ledger only adds, so every
transfer of that month past that position is an adjustment, and no other is.
"""

from collections.abc import Mapping
from datetime import date
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from pitbook.ledger.of_period import LaterMove, moves_after, turnover_between
from pitbook.log.blobs import read_all
from pitbook.log.database import Connection
from pitbook.log.positions import positions
from pitbook.log.reading import read_pages
from pitbook.log.records import Record
from pitbook.periods.state import Closing
from pitbook.rounds.progress import PLAY
from pitbook_domain.book_events import RoundResettled
from pitbook_domain.catalogue import type_of
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.money import Money, Unit
from pitbook_domain.months import Month
from pitbook_domain.streams import TABLE, name_of

Cause = Literal["amendment", "late_event", "resettlement"]


class Cutoff(Struct):
    """What the ledger held when a month was closed."""

    positions: dict[str, int]
    # By stream and day. Only a day whose turnover has grown has its transfers read.
    turnover: dict[str, dict[date, int]]


class Adjustment(NamedTuple):
    # The month that takes it.
    taken_by: Month
    # The closed month's day that it belongs to, and the day on which it reached the book.
    day: date
    posted_day: date
    table: str
    cause: Cause
    amendment: str | None
    # Who approved or sent it.
    by: str
    # Given where it is one round's.
    round: str | None
    win: Money
    drop: Money
    variance: Money


class _Amending(Struct):
    amendment: str | None = None


_read_amending = msgspec.json.Decoder(_Amending).decode


def cutoff_of(connection: Connection, month: Month) -> Cutoff:
    """It must be read in the snapshot that gives the month's figures."""
    turnover: dict[str, dict[date, int]] = {}
    for stream, day, moved in turnover_between(connection, month.first_day, month.last_day):
        turnover.setdefault(stream, {})[day] = moved
    posted = positions(connection, PLAY)
    return Cutoff({s: seq for s, seq in posted.items() if s.startswith(TABLE)}, turnover)


def adjustments_of(
    connection: Connection, calendar: Calendar, closed: Mapping[Month, Closing], *months: Month
) -> list[Adjustment]:
    """All that has reached these closed months since, a row for each cause, table and day."""
    if not months:
        return []
    stored = read_all(connection, [closing.event.cutoff for closing in closed.values()])
    cutoffs = {
        month: msgspec.json.decode(stored[closing.event.cutoff], type=Cutoff)
        for month, closing in closed.items()
    }
    rows: dict[tuple[object, ...], Adjustment] = {}
    for record, move in _late_moves(connection, {month: cutoffs[month] for month in months}):
        day, posted_day = move.day, calendar.day_of(record.recorded_at)
        taken_by = _taker(max(Month.of(posted_day), Month.of(day).after), record, cutoffs)
        unit, amendment = Unit(move.currency, move.decimals), _read_amending(record.body).amendment
        cause = _cause_of(record, amendment)
        what = (taken_by, day, posted_day, name_of(record.stream), cause, amendment, record.sender)
        win, drop, variance = (Money(n, unit) for n in (move.win, move.drop, move.variance))
        new = Adjustment(*what, record.topic, win, drop, variance)
        rows[(*what, unit.code)] = _joined(rows.get((*what, unit.code)), new)
    return [row for row in rows.values() if row.win or row.drop or row.variance]


def _late_moves(
    connection: Connection, cutoffs: Mapping[Month, Cutoff]
) -> list[tuple[Record, LaterMove]]:
    """Each with the event that caused it."""
    first, last = min(cutoffs).first_day, max(cutoffs).last_day
    grown = [
        (stream, day, cutoff.positions.get(stream, 0))
        for stream, day, moved in turnover_between(connection, first, last)
        if (cutoff := cutoffs.get(Month.of(day)))
        and moved != cutoff.turnover.get(stream, {}).get(day)
    ]
    if not (moves := moves_after(connection, grown)):
        return []
    spans = sorted({(move.stream, move.seq - 1, move.seq) for move in moves})
    records = {(record.stream, record.seq): record for record in read_pages(connection, spans)}
    return [(records[move.stream, move.seq], move) for move in moves]


def _taker(month: Month, record: Record, cutoffs: Mapping[Month, Cutoff]) -> Month:
    """A month that was closed before the event was posted cannot take it, so the next one does."""
    while month in cutoffs and record.seq > cutoffs[month].positions.get(record.stream, 0):
        month = month.after
    return month


def _cause_of(record: Record, amendment: str | None) -> Cause:
    if amendment:
        return "amendment"
    return "resettlement" if record.type == type_of(RoundResettled) else "late_event"


def _joined(known: Adjustment | None, new: Adjustment) -> Adjustment:
    if known is None:
        return new
    return known._replace(
        round=known.round if known.round == new.round else None,
        win=known.win + new.win,
        drop=known.drop + new.drop,
        variance=known.variance + new.variance,
    )
