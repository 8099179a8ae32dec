"""Counting a shoe again on corrected cards: a misread card may have made another impossible."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pitbook_domain.amending.stations import Stations
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.cards import SUITS, Card
from pitbook_domain.corrections import positioned
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.round.dossier import Dossier, Mark
from pitbook_domain.station import Station
from pitbook_domain.table import TableFold, TableState


class Recount(NamedTuple):
    impossible: dict[str, tuple[Mark, ...]]
    # Out of the last shoe, by card. One read without its suit is under its rank.
    dealt: Counter[Card]

    def has_none_left(self, card: Card, decks: int) -> bool:
        """Whether every further copy of the card, and of its rank, is impossible."""
        of_rank = sum(copies for out, copies in self.dealt.items() if out[0] == card[0])
        return of_rank >= decks * len(SUITS) and (len(card) == 1 or self.dealt[card] >= decks)


def recount(
    stations: Stations, rounds: Iterable[Sequence[RoundEvent]], since: int, until: int
) -> Recount:
    """Fold the stream's positions from `since` up to `until`, with every correction in place."""
    placed = list(stations.events)
    for events in rounds:
        # An entered round's cards were never seen to leave the shoe.
        if not isinstance(events[0], RoundAmended):
            placed += positioned(events)
    state = TableState(stations.before(since))
    fold = TableFold("", state, _NoPast(state.station))
    for position, event in sorted(placed, key=_in_order):
        if since <= position < until:
            fold.apply(event)
    dealt = Counter(state.shoe.gone if state.shoe else {})
    for card, copies in list(dealt.items()):
        if len(card) == 2:
            dealt[card[0]] -= copies
    return Recount({name: d.impossible for name, d in fold.dossiers.items()}, +dealt)


def _in_order(placed: tuple[int, Event]) -> tuple[int, bool]:
    """An inserted event shares the position of the one that it follows."""
    position, event = placed
    return position, event.seq != position


class _NoPast(NamedTuple):
    first: Station

    def dossier(self, round: str) -> Dossier | None:
        return None

    def station(self, through_seq: int) -> Station:
        return self.first
