"""For each table or cage and each gaming day, the positions between which that day's events lie.

What was made from a day's play is up to date for as long as the day's marks have not moved.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from pitbook.log.database import Connection, columns_of
from pitbook.log.rows import columns, read_rows
from pitbook.rounds.progress import Follower, Progress
from pitbook_domain.book_events import Insert, Replace, TableAmended
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.events import CageEvent, Event

# The events outside rounds that move chips or money.
MOVING_CHIPS = frozenset[type[Event]]({*kinds_of(Event, Affects.COUNT), *kinds_of(CageEvent)})
_MARKED = MOVING_CHIPS | {TableAmended}
_MARK = """
    INSERT INTO day_marks AS held (stream, day, first_seq, last_seq)
    SELECT * FROM unnest(%s::text[], %s::date[], %s::bigint[], %s::bigint[])
    ON CONFLICT (day, stream) DO UPDATE SET first_seq = least(held.first_seq, excluded.first_seq),
                                            last_seq = greatest(held.last_seq, excluded.last_seq)
"""


class DayMark(NamedTuple):
    stream: str
    day: date
    first_seq: int
    last_seq: int


def marks_between(
    connection: Connection, first: date, last: date, stream: str | None = None
) -> list[DayMark]:
    """By day and stream. Both days are included."""
    query = f"""
        SELECT {columns(DayMark)} FROM day_marks
        WHERE day BETWEEN %s AND %s AND stream = coalesce(%s, stream) ORDER BY day, stream
    """
    return read_rows(connection, DayMark, query, [first, last, stream])


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    marks: dict[tuple[str, str], tuple[int, int]] = {}
    for own in progress:
        for day, first, last in _spans(own):
            low, high = marks.get((own.stream, day), (first, last))
            marks[own.stream, day] = (min(low, first), max(high, last))
    if marks:
        connection.execute(_MARK, columns_of((*key, *span) for key, span in marks.items()))


def _spans(progress: Progress) -> Iterator[tuple[str, int, int]]:
    for reckoning in progress.reckonings:
        played, abandoned = reckoning.dossier.events, reckoning.dossier.abandoned
        last = max(played[-1].seq, abandoned.seq if abandoned else 0)
        for day in {reckoning.day, *(dating.day for dating in reckoning.datings)}:
            yield day, played[0].seq, last
    for event in [event for event in progress.events if type(event) in _MARKED]:
        for meant in _meant_by(event):
            yield str(getattr(meant, "day", None) or meant.gaming_day), event.seq, event.seq


def _meant_by(event: Event) -> Iterator[Event]:
    # A strike does not say the day of what it strikes. It shows in the ledger or in a count.
    for change in event.changes if isinstance(event, TableAmended) else ():
        if isinstance(change, Replace | Insert):
            meant = change.corrected if isinstance(change, Replace) else change.inserted
            if meant.gaming_day:
                yield meant
    if not isinstance(event, TableAmended):
        yield event


DAY_MARKS = Follower(("day_marks",), _follow, name="day_marks")
