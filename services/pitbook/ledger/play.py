"""What play did to a table's chips between two moments: stakes less table payouts.

A tray holds only the table's own currency, so a bet in another is no part of it.
"""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from pitbook.ledger.transfers import transfers_of_round
from pitbook.log.database import Connection
from pitbook.rounds.progress import Progress
from pitbook_domain.chart import accounts_of
from pitbook_domain.counts.timeline import Play, Point
from pitbook_domain.gaming_day import DAY_SLACK
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.streams import name_of

# An amendment corrects what the chips did during its round, whenever it was approved.
_POINT = "(coalesce(played_at, at), CASE WHEN played_at IS NULL THEN seq ELSE source END)"
_PLAY = f"""
    SELECT coalesce(sum(CASE WHEN debit = %(chips)s THEN amount ELSE -amount END), 0)
    FROM transfers
    WHERE stream = %(stream)s AND round IS NOT NULL AND %(chips)s IN (debit, credit)
    AND currency = %(currency)s
    AND day = ANY(ARRAY(
        SELECT day FROM ledger_days WHERE stream = %(stream)s AND account = %(chips)s
        AND (day BETWEEN %(first)s AND %(last)s OR posted_day BETWEEN %(first)s AND %(last)s)
    ))
    AND {_POINT} > (%(a)s, %(b)s) AND {_POINT} <= (%(c)s, %(d)s)
"""
_at = attrgetter("at")


class ChipMove(NamedTuple):
    """One transfer's part in the play."""

    # The event that posted it.
    seq: int
    # When it counts.
    point: Point
    amount: int


def play_at(connection: Connection, stream: str, currency: str) -> Play:
    """A table's play as the ledger has it."""

    def play(start: Point, end: Point) -> int:
        values = {
            "stream": stream,
            "currency": currency,
            "chips": accounts_of(name_of(stream)).chips,
            "first": _near(start.at, -DAY_SLACK),
            "last": _near(end.at, DAY_SLACK),
            **dict(zip("abcd", (*start, *end), strict=True)),
        }
        return int(connection.execute(_PLAY, values).fetchall()[0][0])

    return play


class BatchPlay:
    """What one batch adds to that sum. Most of it is never asked for, so it is worked out late."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._moves: dict[str, list[ChipMove]] = {}

    def reaches(self, start: Point, end: Point) -> bool:
        return any(first <= end.at and last >= start.at for first, last, _ in self._rounds)

    def moves(self, after_seq: int, until: Point) -> Iterator[ChipMove]:
        """Those that later events post, and that count by a time."""
        for first, _, reckoning in self._rounds:
            if first <= until.at and reckoning.dossier.events[-1].seq > after_seq:
                moves = self._moves_of(reckoning)
                yield from (move for move in moves if move.seq > after_seq and move.point <= until)

    @cached_property
    def _rounds(self) -> list[tuple[datetime, datetime, Reckoning]]:
        """Each after the first and the last time at which it can have moved chips."""
        spans = []
        for reckoning in self._progress.reckonings:
            times = [
                reckoning.at,
                *map(_at, reckoning.datings),
                *map(_at, reckoning.dossier.events),
            ]
            spans.append((min(times), max(times), reckoning))
        return spans

    def _moves_of(self, reckoning: Reckoning) -> list[ChipMove]:
        stream, round = self._progress.stream, reckoning.dossier.round
        if round not in self._moves:
            chips = accounts_of(name_of(stream)).chips
            self._moves[round] = [
                ChipMove(
                    t.seq,
                    Point(t.played_at, t.source) if t.played_at else Point(t.at, t.seq),
                    t.amount if t.debit == chips else -t.amount,
                )
                for t in transfers_of_round(stream, reckoning, self._progress.events[0].seq)
                if chips in (t.debit, t.credit) and t.currency == reckoning.setup.currency
            ]
        return self._moves[round]


def _near(moment: datetime, slack: timedelta) -> date:
    return moment.date() if moment.year in (date.min.year, date.max.year) else moment.date() + slack
