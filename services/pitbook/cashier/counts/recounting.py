"""Counting a table again after a batch, and the transfers that follow.

Each event that changes what the counts owe the ledger posts its own difference. So a late fill or
a late round reverses part of a variance, and what was posted before it stands.

A difference is taken over the table's last few days wherever it can be, or a year that comes in
one batch would be counted once for each of its days.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from operator import attrgetter

from pitbook.ledger.play import BatchPlay, ChipMove, play_at
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids
from pitbook.rounds.logged import AMENDED, events_of, read_outside_events
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import Insert, TableAmended
from pitbook_domain.corrections import corrected
from pitbook_domain.counts.legs import Leg, difference, legs_of
from pitbook_domain.counts.recent import Recent, recent_of
from pitbook_domain.counts.tally import COUNTED_TYPES, TableCounts, count_table, may_post
from pitbook_domain.counts.timeline import Point, is_closer
from pitbook_domain.events import Event
from pitbook_domain.streams import name_of

# The play between two points.
Plays = dict[tuple[Point, Point], int]

_seq = attrgetter("seq")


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

    def __init__(
        self, connection: Connection, progress: Progress, currency: str, known: Plays
    ) -> None:
        self._progress = progress
        self._ledger = play_at(connection, progress.stream, currency)
        self._batch = BatchPlay(progress)
        self._known = {span: play for span, play in known.items() if not self._batch.reaches(*span)}
        self._events = read_outside_events(
            connection, progress.stream, (*COUNTED_TYPES, AMENDED), through=progress.events[-1].seq
        )
        # The play that the latest counting asked for, as of the event that has been reached.
        self.plays: Plays = {}
        # The last few days as they stood at a position, while the batch keeps within them.
        self._recent: Recent | None = None
        self._recent_seq = 0

    def differences(self) -> Iterator[tuple[Event, list[Leg]]]:
        """Each event of the batch that may change what the counts post, with the change."""
        counted = self._narrowed(self._progress.events[0].seq - 1)
        posted, late = list(counted.legs), self._late(0, counted)
        watched = {event.seq for event in self._events}
        for event in self._progress.events:
            if event.seq not in watched and event.seq not in late:
                continue
            moves = late.get(event.seq, [])
            if self._reaches_back(event if event.seq in watched else None, moves):
                counted = self.as_of(event.seq - 1)
                posted = list(counted.legs)
            if may_post(event, counted.horizon) or self._tips_a_span(moves):
                counted = self._counted(event.seq)
                yield event, difference(posted, counted.legs, event)
                if is_closer(event) and event.at == counted.horizon.at:
                    counted = self._narrowed(event.seq)
                posted, late = list(counted.legs), self._late(event.seq, counted)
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
        """Of all the table's days."""
        self._recent = None
        return self._counted(seq)

    def _narrowed(self, seq: int) -> TableCounts:
        """Of its last few days, if they can be cut off."""
        if recent := recent_of(self._standing(seq)):
            self._recent, self._recent_seq = recent, seq
        return self._counted(seq)

    def _reaches_back(self, event: Event | None, moves: list[ChipMove]) -> bool:
        if (recent := self._recent) is None:
            return False
        is_held = event is None or recent.holds(event)
        return not is_held or any(move.point.at <= recent.at for move in moves)

    def _standing(self, seq: int) -> list[Event]:
        events, end = self._events, bisect_right(self._events, seq, key=_seq)
        if self._recent is None:
            return corrected(events[:end])
        return self._recent.events + events[bisect_right(events, self._recent_seq, key=_seq) : end]

    def _counted(self, seq: int) -> TableCounts:
        """The ledger already holds the whole batch, so its later play is taken off again."""

        def play(start: Point, end: Point) -> int:
            if (start, end) not in self._known:
                self._known[start, end] = self._ledger(start, end)
            later = sum(m.amount for m in self._batch.moves(seq, end) if start < m.point)
            self.plays[start, end] = self._known[start, end] - later
            return self.plays[start, end]

        self.plays = {}
        return count_table(name_of(self._progress.stream), self._standing(seq), play)

    def _tips_a_span(self, moves: list[ChipMove]) -> bool:
        """Add late play to its spans. Whether a span has any play decides which count it is in."""
        tips = False
        for move in moves:
            for (start, end), play in self.plays.items():
                if start < move.point <= end:
                    self.plays[start, end] = play + move.amount
                    tips = tips or 0 in (play, play + move.amount)
        return tips

    def _late(self, after_seq: int, counted: TableCounts) -> dict[int, list[ChipMove]]:
        """The play still to come in the batch that falls before the last count, by its event."""
        moves = defaultdict(list)
        for move in self._batch.moves(after_seq, counted.horizon) if self.plays else ():
            moves[move.seq].append(move)
        return moves


def earliest_of(progress: Progress) -> datetime:
    """The earliest time at which the batch can have moved chips."""
    dated = (each for one in progress.reckonings for each in (one, *one.datings))
    earliest: datetime = min(map(attrgetter("at"), chain(progress.events, dated)))
    return earliest
