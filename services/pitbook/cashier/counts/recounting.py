"""Counting a table again after a batch, and the transfers that follow.

An amendment posts its difference once, and that stands for good. The count's own transfers are
whatever then remains to make the ledger agree with the count, so a late event restates them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property

from pitbook.ledger.play import chips_moved, play_at
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids
from pitbook.rounds.dossiers import events_of, read_outside_events
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import Insert, RoundAmended, TableAmended
from pitbook_domain.corrections import corrected
from pitbook_domain.counts.legs import Cover, Leg, difference, legs_of
from pitbook_domain.counts.tally import COUNTED_TYPES, Tally, count_table
from pitbook_domain.counts.timeline import Play, Point
from pitbook_domain.events import Event
from pitbook_domain.streams import name_of

# The play between two points.
Plays = dict[tuple[Point, Point], int]


def moved_by(connection: Connection, stream: str, amendment: TableAmended) -> list[Leg]:
    """The difference that an amendment makes to what its events moved by themselves."""
    amendments = read_outside_events(connection, stream, ["table_amended"], through=amendment.seq)
    named = {
        change.after if isinstance(change, Insert) else change.event
        for one in amendments
        if isinstance(one, TableAmended)
        for change in one.changes
    }
    originals = [e for e in events_of(read_ids(connection, stream, named)) if e.seq < amendment.seq]
    history = sorted([*originals, *amendments], key=lambda event: event.seq)
    return difference(legs_of(corrected(history[:-1])), legs_of(corrected(history)), amendment)


class Recount:
    """One table after one batch. `known` saves summing the play of spans that it left alone."""

    def __init__(self, connection: Connection, progress: Progress, known: Plays) -> None:
        self._progress = progress
        self._ledger = play_at(connection, progress.stream)
        self._known = _untouched(known, progress)
        self._events = read_outside_events(
            connection,
            progress.stream,
            (*COUNTED_TYPES, "table_amended"),
            through=progress.events[-1].seq,
        )
        self.plays: Plays = {}

    def tally(self) -> Tally:
        def play(start: Point, end: Point) -> int:
            return self.plays.setdefault((start, end), self._play(start, end))

        return self._count(self._events, play)

    def as_sent(self) -> list[Leg]:
        """Legs of no amount that name the events on which the counts were posted, unamended."""
        sent = [event for event in self._events if not isinstance(event, TableAmended)]
        if len(sent) == len(self._events):
            return []
        return [leg._replace(amount=0) for leg in self._count(sent, lambda start, end: 0).legs]

    def amended(self) -> Iterator[tuple[Event, list[Leg]]]:
        """Each amendment of the batch that changes what a count posts, with the difference."""
        covers: dict[int, list[Cover]] = {}
        for event in self._progress.events:
            if isinstance(event, TableAmended):
                before, after = (self._as_of(seq).legs for seq in (event.seq - 1, event.seq))
                yield event, difference(before, after, event)
            elif isinstance(event, RoundAmended) and event.seq in self._moves:
                earlier = self._through(event.seq)
                if len(earlier) not in covers:
                    covers[len(earlier)] = self._count(earlier, lambda start, end: 0).covers
                legs = [
                    Leg(route, amount, event)
                    for point, amount in self._moves[event.seq]
                    for start, end, route in covers[len(earlier)]
                    if start < point <= end
                ]
                yield event, difference([], legs, event)

    @cached_property
    def _moves(self) -> dict[int, list[tuple[Point, int]]]:
        moves: dict[int, list[tuple[Point, int]]] = {}
        for reckoning in self._progress.reckonings:
            for seq, point, amount in chips_moved(reckoning):
                moves.setdefault(seq, []).append((point, amount))
        return moves

    def _as_of(self, seq: int) -> Tally:
        """The ledger already holds the whole batch, so its later play is taken off again."""
        later = [move for posted, moves in self._moves.items() if posted > seq for move in moves]

        def play(start: Point, end: Point) -> int:
            return self._play(start, end) - sum(n for point, n in later if start < point <= end)

        return self._count(self._through(seq), play)

    def _through(self, seq: int) -> list[Event]:
        return [event for event in self._events if event.seq <= seq]

    def _count(self, events: list[Event], play: Play) -> Tally:
        return count_table(name_of(self._progress.stream), corrected(events), play)

    def _play(self, start: Point, end: Point) -> int:
        if (start, end) not in self._known:
            self._known[start, end] = self._ledger(start, end)
        return self._known[start, end]


def _untouched(plays: Plays, progress: Progress) -> Plays:
    """The spans into which none of the batch's rounds reaches."""
    times = sorted(
        {reckoning.at for reckoning in progress.reckonings}
        | {event.at for reckoning in progress.reckonings for event in reckoning.dossier.events}
    )
    return {
        (start, end): play
        for (start, end), play in plays.items()
        if bisect_left(times, start.at) >= bisect_right(times, end.at)
    }


def earliest_of(progress: Progress) -> datetime:
    """The earliest time at which the batch can have moved chips."""
    times = [event.at for event in progress.events]
    return min(times + [reckoning.at for reckoning in progress.reckonings])
