"""The table's counts that an amendment would change, before it and after."""

from collections.abc import Sequence
from datetime import timedelta
from functools import cache

from pitbook.ledger.play import play_at
from pitbook.log.database import Connection
from pitbook.rounds.logged import AMENDED, read_outside_events, read_station
from pitbook_domain.book_events import TableAmended
from pitbook_domain.corrections import corrected
from pitbook_domain.counts.sheet import Count
from pitbook_domain.counts.tally import COUNTED_TYPES, count_table
from pitbook_domain.counts.timeline import Play, Point
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.streams import table_stream

# A count may be taken, and name its day, some time after that day has ended.
_SLACK = timedelta(days=7)


def changed_counts(
    connection: Connection,
    calendar: Calendar,
    table: str,
    outside: TableAmended | None,
    chips_moved: Sequence[tuple[Point, int]],
) -> tuple[list[Count], list[Count]]:
    """`chips_moved` is what the amendment adds to each round's stakes less table payouts."""
    stream = table_stream(table)
    events = read_outside_events(connection, stream, (*COUNTED_TYPES, AMENDED))
    was, will_be = corrected(events), corrected([*events, outside] if outside else events)

    def changed(play: Play) -> tuple[list[Count], list[Count]]:
        def play_after(start: Point, end: Point) -> int:
            return play(start, end) + sum(chips for at, chips in chips_moved if start < at <= end)

        before = count_table(table, was, play).counts
        after = count_table(table, will_be, play_after).counts
        return [c for c in before if c not in after], [c for c in after if c not in before]

    # Adding up a year of play is slow, so a stand-in first finds the days that change.
    days = [count.day for side in changed(_length_of) for count in side]
    if not days:
        return [], []
    since, until = calendar.start_of(min(days)) - _SLACK, calendar.end_of(max(days)) + _SLACK
    played = cache(play_at(connection, stream, read_station(connection, table).setup.currency))
    return changed(lambda a, b: played(a, b) if a.at <= until and b.at >= since else 0)


def _length_of(start: Point, end: Point) -> int:
    return (end.at - start.at) // timedelta(microseconds=1) + end.seq - start.seq
