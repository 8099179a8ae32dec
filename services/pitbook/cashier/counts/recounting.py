"""Counting a table again after a batch, and the transfers that follow.

Each event that changes what the counts owe the ledger posts its own difference. So a late fill or
a late round reverses part of a variance, and what was posted before it stands.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from pitbook.ledger.play import ChipMove, chips_moved, play_at
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids
from pitbook.rounds.logged import AMENDED, events_of, read_outside_events
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import Insert, TableAmended
from pitbook_domain.corrections import corrected
from pitbook_domain.counts.legs import Leg, difference, legs_of
from pitbook_domain.counts.tally import COUNTED_TYPES, TableCounts, count_table, may_post
from pitbook_domain.counts.timeline import Point
from pitbook_domain.events import Event
from pitbook_domain.streams import name_of

# The play between two points.
Plays = dict[tuple[Point, Point], int]


def moved_by(
    connection: Connection, stream: str, amendment: TableAmended
) -> tuple[list[Leg], list[Leg]]:
    """What the events that amendments have named move by themselves, before this one and after."""
    amendments = read_outside_events(connection, stream, [AMENDED], through=amendment.seq)
    named = {
        change.after if isinstance(change, Insert) else change.event
        for one in amendments
        if isinstance(one, TableAmended)
        for change in one.changes
    }
    originals = [e for e in events_of(read_ids(connection, stream, named)) if e.seq < amendment.seq]
    history = sorted([*originals, *amendments], key=lambda event: event.seq)
    return list(legs_of(corrected(history[:-1]))), list(legs_of(corrected(history)))


class Recount:
    """One table through one batch. `known` saves summing the play of spans that it left alone."""

    def __init__(self, connection: Connection, progress: Progress, known: Plays) -> None:
        self._progress = progress
        self._ledger = play_at(connection, progress.stream)
        self._times = _times_of_play(progress)
        self._known = {span: play for span, play in known.items() if not self._reaches(*span)}
        self._events = read_outside_events(
            connection, progress.stream, (*COUNTED_TYPES, AMENDED), through=progress.events[-1].seq
        )
        # The play that the latest counting asked for, as of the event that has been reached.
        self.plays: Plays = {}

    def differences(self) -> Iterator[tuple[Event, list[Leg]]]:
        """Each event of the batch that may change what the counts post, with the change."""
        counted = self.as_of(self._progress.events[0].seq - 1)
        posted = list(counted.legs)
        for event in self._progress.events:
            moves = self._moves.get(event.seq, []) if self.plays else []
            if may_post(event, counted.horizon) or self._tips_a_span(moves):
                counted = self.as_of(event.seq)
                yield event, difference(posted, counted.legs, event)
                posted = list(counted.legs)
            elif moves:
                legs = [
                    Leg(route, move.amount, event)
                    for move in moves
                    for start, end, route in counted.covers
                    if start < move.point <= end
                ]
                posted += legs
                yield event, difference([], legs, event)

    def as_of(self, seq: int) -> TableCounts:
        """The ledger already holds the whole batch, so its later play is taken off again."""

        def play(start: Point, end: Point) -> int:
            if (start, end) not in self._known:
                self._known[start, end] = self._ledger(start, end)
            later = 0
            if self._reaches(start, end):
                moves = (move for at, some in self._moves.items() if at > seq for move in some)
                later = sum(move.amount for move in moves if start < move.point <= end)
            self.plays[start, end] = self._known[start, end] - later
            return self.plays[start, end]

        self.plays = {}
        events = corrected(event for event in self._events if event.seq <= seq)
        return count_table(name_of(self._progress.stream), events, play)

    def _tips_a_span(self, moves: list[ChipMove]) -> bool:
        """Add late play to its spans. Whether a span has any play decides which count it is in."""
        tips = False
        for move in moves:
            for (start, end), play in self.plays.items():
                if start < move.point <= end:
                    self.plays[start, end] = play + move.amount
                    tips = tips or 0 in (play, play + move.amount)
        return tips

    @cached_property
    def _moves(self) -> dict[int, list[ChipMove]]:
        moves = defaultdict(list)
        for move in chips_moved(self._progress):
            moves[move.seq].append(move)
        return moves

    def _reaches(self, start: Point, end: Point) -> bool:
        return bisect_left(self._times, start.at) < bisect_right(self._times, end.at)


def earliest_of(progress: Progress) -> datetime:
    """The earliest time at which the batch can have moved chips."""
    return min([event.at for event in progress.events] + _beginnings(progress))


def _times_of_play(progress: Progress) -> list[datetime]:
    times = {event.at for reckoning in progress.reckonings for event in reckoning.dossier.events}
    return sorted(times.union(_beginnings(progress)))


def _beginnings(progress: Progress) -> list[datetime]:
    datings = [dating.at for reckoning in progress.reckonings for dating in reckoning.datings]
    return datings + [reckoning.at for reckoning in progress.reckonings]
