"""A table's setup over time, as corrected: which rounds a correction of its rules reaches."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from msgspec import structs

from pitbook_domain.book_events import RoundAmended
from pitbook_domain.corrections import positioned
from pitbook_domain.events import CardDealt, Event, TableOpened
from pitbook_domain.round.amended import first_event
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.rebuilt import is_rebuilt, setup_from
from pitbook_domain.station import STATION_TYPES, Station, opened


class Reach(NamedTuple):
    """Bounds on the rounds that a correction may change. None is up to now."""

    after_seq: int
    through_seq: int | None
    since: datetime
    until: datetime | None


class Stations:
    def __init__(self, outside: Sequence[Event]) -> None:
        """`outside` starts with the table's first opening, and has its amendments."""
        self.events = positioned(outside)
        self._changes = [(at, event) for at, event in self.events if event.type in STATION_TYPES]
        station = opened(next(e for _, e in self._changes if isinstance(e, TableOpened)))
        self._positions = [position for position, _ in self._changes]
        # An event dated before one that arrived earlier takes effect no sooner than that one.
        self._times = list(accumulate((event.at for _, event in self._changes), max))
        self._stations = [(station := station.after(event)) for _, event in self._changes]

    def before(self, seq: int) -> Station:
        return self._stations[max(bisect_left(self._positions, seq) - 1, 0)]

    def at(self, moment: datetime) -> Station:
        return self._stations[max(bisect_right(self._times, moment) - 1, 0)]

    def setup_of(self, dossier: Dossier) -> Setup:
        """A round takes the table as at its first event, and the shoe as at its first card."""
        first = dossier.events[0]
        if isinstance(first, RoundAmended):
            return self.at(first_event(dossier).at).setup
        if is_rebuilt(dossier):
            return setup_from(self.before(first.seq).setup, first)
        card = next((event for event in dossier.events if isinstance(event, CardDealt)), first)
        return structs.replace(self.before(first.seq).setup, shoe=self.before(card.seq).setup.shoe)

    def reach(self, other: "Stations") -> Reach | None:
        """Where two histories of one table differ in the setup that they give."""
        changes = sorted([*self._changes, *other._changes], key=lambda change: change[0])
        differing = [
            place
            for place, (position, event) in enumerate(changes)
            if self.before(position + 1).setup != other.before(position + 1).setup
            or self.at(event.at).setup != other.at(event.at).setup
        ]
        if not differing:
            return None
        first, since = changes[differing[0]][0], min(changes[n][1].at for n in differing)
        if differing[-1] + 1 == len(changes):
            return Reach(first, None, since, None)
        last, event = changes[differing[-1] + 1]
        return Reach(first, last, since, event.at)

    def differs_in_decks(self, other: "Stations") -> bool:
        return any(
            self.before(seq + 1).setup.rules.decks != other.before(seq + 1).setup.rules.decks
            for seq in (*self._positions, *other._positions)
        )
