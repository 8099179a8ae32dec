"""What corrected cards, shuffles or decks do to the findings of impossible cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pitbook.amendments.outside import station_events_since
from pitbook.log.database import Connection
from pitbook.log.reading import END, read_topics, topics_between
from pitbook.rounds.logged import read_outside_events, round_events_of
from pitbook_domain.amending.recount import Recount, recount
from pitbook_domain.amending.stations import Stations
from pitbook_domain.book_events import RoundAmended, TableAmended
from pitbook_domain.catalogue import Affects, types_of
from pitbook_domain.corrections import corrected
from pitbook_domain.events import (
    END_TYPES,
    CardDealt,
    CardRevealed,
    Event,
    RoundEvent,
    ShoeShuffled,
)
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.dossier import Mark
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import table_stream

# The most that is counted again for one shoe. A feed that needs more has stopped sending shuffles.
MAX_SHOE_EVENTS = 200_000
# A shoe of eight decks is dealt out in about a third of this.
_FIRST_LOOK_EVENTS = 3000
# Enough for the cards that are burned just before and after a round.
_MARGIN_EVENTS = 200
_BURN_TYPES = [name for name in types_of(Event, Affects.SHOE) if name not in STATION_TYPES]


@dataclass
class Recounted:
    # For each round whose impossible cards change: all that it now has.
    impossible: dict[str, tuple[Mark, ...]] = field(default_factory=dict)
    # What changes in the count of the shoe in play.
    dealt: dict[str, int] | None = None


def recount_shoes(
    connection: Connection,
    table: str,
    amendment: RoundAmended | TableAmended,
    first: int,
    last: int,
) -> Recounted:
    """Count each shoe that positions `first` to `last` touch, with and without an amendment."""
    counter = _ShoeCounter(connection, table, amendment, first, last)
    recounted = Recounted()
    for since, until in pairwise([1, *sorted(counter.lasting_shuffles), END]):
        has_shoe = any(since <= position < until for position in counter.shuffles)
        if until <= first or since > last or not has_shoe:
            continue
        parts = counter.parts_that_matter(since, min(until, amendment.seq))
        if sum(map(len, parts)) > MAX_SHOE_EVENTS:
            continue
        was, now = counter.count(parts, since, until)
        for round in {**was.impossible, **now.impossible}:
            marks = now.impossible.get(round, ())
            if _cards(marks) != _cards(was.impossible.get(round, ())):
                recounted.impossible[round] = marks
        if until == END:
            recounted.dealt = _difference(now.dealt, was.dealt)
    return recounted


class _ShoeCounter:
    """Counts parts of a table's stream twice: as they stand, and with a planned amendment."""

    def __init__(
        self,
        connection: Connection,
        table: str,
        amendment: RoundAmended | TableAmended,
        first: int,
        last: int,
    ) -> None:
        self._connection, self._stream, self._amendment = connection, table_stream(table), amendment
        self._first, self._last = first, last
        self._outside = station_events_since(connection, table, first, amendment)
        before, after = map(_shuffles, self.stations([]))
        self.shuffles, self.lasting_shuffles = before | after, before & after
        if any(position <= first for position in self.shuffles):
            # The shoe may have begun under other rules than those in force at `first`.
            since = max((seq for seq in self.lasting_shuffles if seq <= first), default=1)
            self._outside = station_events_since(connection, table, since, amendment)

    def stations(self, burns: Sequence[Event]) -> tuple[Stations, Stations]:
        outside = sorted([*self._outside, *burns], key=lambda event: event.seq)
        before = Stations(outside)
        if isinstance(self._amendment, TableAmended):
            return before, Stations([*outside, self._amendment])
        return before, before

    def parts_that_matter(self, since: int, until: int) -> list[range]:
        """A shoe's positions, less those that a round's correction cannot tell on.

        Where shuffles go unreported, the shoe soon has none left of any card in the round. From
        there on those cards are impossible with or without the correction.
        """
        size, amendment = _FIRST_LOOK_EVENTS, self._amendment
        while isinstance(amendment, RoundAmended) and 2 * size < min(
            until - since, MAX_SHOE_EVENTS
        ):
            if self._runs_out(range(since, since + size), amendment):
                start = range(since, since + size + _MARGIN_EVENTS)
                first = max(start.stop, self._first - _MARGIN_EVENTS)
                return [start, range(first, min(self._last + _MARGIN_EVENTS, until))]
            size *= 2
        return [range(since, until)]

    def count(self, parts: Sequence[range], since: int, until: int) -> tuple[Recount, Recount]:
        connection, stream, amendment = self._connection, self._stream, self._amendment
        burns: list[Event] = []
        names: set[str] = set()
        for part in parts:
            burns += read_outside_events(
                connection, stream, _BURN_TYPES, part.start - 1, part.stop - 1
            )
            names.update(topics_between(connection, stream, part.start - 1, part.stop - 1))
        before, after = self.stations(burns)
        rounds = self._rounds(names)
        was = recount(before, rounds.values(), since, until)
        if isinstance(amendment, RoundAmended) and amendment.round in rounds:
            rounds[amendment.round].append(amendment)
        return was, recount(after, rounds.values(), since, until)

    def _runs_out(self, part: range, amendment: RoundAmended) -> bool:
        own = self._rounds([amendment.round])[amendment.round]
        events = (*corrected(own), *corrected([*own, amendment]))
        cards = {e.card for e in events if isinstance(e, CardDealt | CardRevealed) and e.card}
        stations, _ = self.stations([])
        sizes = [stations.before(seq + 1).setup.rules.finite_decks for seq, _ in stations.events]
        if None in sizes:
            return False
        decks = max(filter(None, sizes))
        counts = self.count([part], part.start, part.stop)
        return all(count.has_none_left(card, decks) for count in counts for card in cards)

    def _rounds(self, names: Iterable[str]) -> dict[str, list[RoundEvent]]:
        rounds: dict[str, list[RoundEvent]] = defaultdict(list)
        for event in round_events_of(read_topics(self._connection, self._stream, names)):
            rounds[event.round].append(event)
        # The amendment is there for all to read, so no card that may be secret has a part in it.
        own = self._amendment.round if isinstance(self._amendment, RoundAmended) else None
        return {
            name: events if name == own or _has_ended(events) else list(map(masked, events))
            for name, events in rounds.items()
        }


def _shuffles(stations: Stations) -> set[int]:
    return {position for position, event in stations.events if isinstance(event, ShoeShuffled)}


def _has_ended(events: Iterable[Event]) -> bool:
    return any(event.type in END_TYPES for event in events)


def _cards(marks: Iterable[Mark]) -> list[tuple[str, str | None]]:
    return [(mark.event, mark.card) for mark in marks]


def _difference(now: Counter[str], was: Counter[str]) -> dict[str, int] | None:
    changed = {card: now[card] - was[card] for card in sorted({*now, *was})}
    return {card: copies for card, copies in changed.items() if copies} or None
