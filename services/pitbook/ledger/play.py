"""What play did to a table's chips between two moments: stakes less table payouts."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from pitbook.log.database import Connection
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.counts.timeline import Play, Point
from pitbook_domain.gaming_day import DAY_SLACK
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.streams import name_of

# An amendment corrects what the chips did during its round, whenever it was approved.
_PLAY = """
    SELECT coalesce(sum(CASE WHEN debit = %(chips)s THEN amount ELSE -amount END), 0)
    FROM transfers
    WHERE stream = %(stream)s AND round IS NOT NULL AND %(chips)s IN (debit, credit)
    AND day = ANY(ARRAY(
        SELECT day FROM ledger_days WHERE stream = %(stream)s AND account = %(chips)s
        AND (day BETWEEN %(first)s AND %(last)s OR posted_day BETWEEN %(first)s AND %(last)s)
    ))
    AND CASE
        WHEN seq IN (SELECT seq FROM events WHERE stream = %(stream)s AND type = 'round_amended')
        THEN (
            SELECT (at, seq) > (%(a)s, %(b)s) AND (at, seq) <= (%(c)s, %(d)s) FROM rounds
            WHERE stream = transfers.stream AND round = transfers.round
        )
        ELSE (at, seq) > (%(a)s, %(b)s) AND (at, seq) <= (%(c)s, %(d)s)
    END
"""


def play_at(connection: Connection, stream: str) -> Play:
    """A table's play as the ledger has it."""

    def play(start: Point, end: Point) -> int:
        values = {
            "stream": stream,
            "chips": _chips(name_of(stream)),
            "first": _near(start.at, -DAY_SLACK),
            "last": _near(end.at, DAY_SLACK),
            **dict(zip("abcd", (*start, *end), strict=True)),
        }
        return int(connection.execute(_PLAY, values).fetchall()[0][0])

    return play


def chips_moved(reckoning: Reckoning) -> Iterator[tuple[int, Point, int]]:
    """A round's part in that sum: each amount, with the `seq` that posts it and when it counts."""
    events = {event.seq: event for event in reckoning.dossier.events}
    chips = _chips(reckoning.dossier.table)
    began = Point(reckoning.at, reckoning.dossier.events[0].seq)
    for posting in reckoning.postings:
        if chips in (posting.debit, posting.credit):
            event = events[posting.seq]
            point = began if isinstance(event, RoundAmended) else Point(event.at, event.seq)
            yield event.seq, point, posting.amount if posting.debit == chips else -posting.amount


def _chips(table: str) -> str:
    return f"table:{table}:chips"


def _near(moment: datetime, slack: timedelta) -> date:
    return moment.date() if moment.year in (date.min.year, date.max.year) else moment.date() + slack
