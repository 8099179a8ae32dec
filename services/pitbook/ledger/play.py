"""What play did to a table's chips between two moments: stakes less table payouts."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import NamedTuple

from pitbook.ledger.transfers import transfers_of_round
from pitbook.log.database import Connection
from pitbook.rounds.progress import Progress
from pitbook_domain.chart import accounts_of
from pitbook_domain.counts.timeline import Play, Point
from pitbook_domain.gaming_day import DAY_SLACK
from pitbook_domain.streams import name_of

# An amendment corrects what the chips did during its round, whenever it was approved.
_POINT = "(coalesce(played_at, at), CASE WHEN played_at IS NULL THEN seq ELSE source END)"
_PLAY = f"""
    SELECT coalesce(sum(CASE WHEN debit = %(chips)s THEN amount ELSE -amount END), 0)
    FROM transfers
    WHERE stream = %(stream)s AND round IS NOT NULL AND %(chips)s IN (debit, credit)
    AND day = ANY(ARRAY(
        SELECT day FROM ledger_days WHERE stream = %(stream)s AND account = %(chips)s
        AND (day BETWEEN %(first)s AND %(last)s OR posted_day BETWEEN %(first)s AND %(last)s)
    ))
    AND {_POINT} > (%(a)s, %(b)s) AND {_POINT} <= (%(c)s, %(d)s)
"""


class ChipMove(NamedTuple):
    """One transfer's part in the play."""

    # The event that posted it.
    seq: int
    # When it counts.
    point: Point
    amount: int


def play_at(connection: Connection, stream: str) -> Play:
    """A table's play as the ledger has it."""

    def play(start: Point, end: Point) -> int:
        values = {
            "stream": stream,
            "chips": accounts_of(name_of(stream)).chips,
            "first": _near(start.at, -DAY_SLACK),
            "last": _near(end.at, DAY_SLACK),
            **dict(zip("abcd", (*start, *end), strict=True)),
        }
        return int(connection.execute(_PLAY, values).fetchall()[0][0])

    return play


def chips_moved(progress: Progress) -> Iterator[ChipMove]:
    """What one batch adds to that sum."""
    chips = accounts_of(name_of(progress.stream)).chips
    for reckoning in progress.reckonings:
        for t in transfers_of_round(progress.stream, reckoning, progress.events[0].seq):
            if chips in (t.debit, t.credit):
                point = Point(t.played_at, t.source) if t.played_at else Point(t.at, t.seq)
                yield ChipMove(t.seq, point, t.amount if t.debit == chips else -t.amount)


def _near(moment: datetime, slack: timedelta) -> date:
    return moment.date() if moment.year in (date.min.year, date.max.year) else moment.date() + slack
