"""What two tellings of one round have in common, whoever typed them."""

from collections.abc import Sequence
from typing import NamedTuple

from pitbook_domain.cards import Card
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.fold import fold_at


class Likeness(NamedTuple):
    """Ranks alone: suits, boxes, names and amounts are what a video shows least well."""

    dealer: str
    hands: tuple[str, ...]


def likeness_of(setup: Setup, events: Sequence[RoundEvent]) -> Likeness | None:
    """None for a round with no cards to know it by."""
    play = fold_at(setup, events)
    hands = (hand.cards for box in play.boxes.values() for hand in box.hands if hand.cards)
    ranks = tuple(sorted(map(_ranks, hands)))
    return Likeness(_ranks(play.dealer.cards), ranks) if ranks else None


def _ranks(cards: list[Card]) -> str:
    return "".join(sorted(card[0] for card in cards))
