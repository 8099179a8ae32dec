"""Counting the cards that leave a shoe, to notice one that it could not have held."""

from collections.abc import Mapping

from msgspec import Struct

from pitbook_domain.cards import SUITS, Card, could_be_same
from pitbook_domain.events import CardDealt, CardRevealed
from pitbook_domain.rules import Decks


class Shoe(Struct, omit_defaults=True):
    """Since the last shuffle."""

    # By card, and by rank alone.
    gone: dict[Card, int] = {}
    # The face-down cards of the round in play, by whose they are. None is one not yet read.
    face_down: dict[str, list[Card | None]] = {}

    def take(self, card: Card, decks: Decks) -> Card | None:
        """Count a card. Gives it, or its rank, if the shoe had none of those left."""
        gone, rank = self.gone, card[0]
        of_rank = gone[rank] = gone.get(rank, 0) + 1
        copies = 0
        if card != rank:
            copies = gone[card] = gone.get(card, 0) + 1
        if decks == "infinite":
            return None
        if copies > decks:
            return card
        return rank if of_rank > decks * len(SUITS) else None

    def recount(self, dealt: Mapping[Card, int]) -> None:
        """Count the copies that an amendment adds to, or takes from, those that are out."""
        for card, copies in dealt.items():
            for name in {card, card[0]}:
                self.gone[name] = self.gone.get(name, 0) + copies

    def deal(self, event: CardDealt, decks: Decks) -> Card | None:
        if event.face_down:
            self.face_down.setdefault(_owner(event), []).append(event.card)
        return None if event.card is None else self.take(event.card, decks)

    def reveal(self, event: CardRevealed, decks: Decks) -> Card | None:
        """A revealed card counts only as far as it was not read when it was dealt."""
        waiting = self.face_down.get(_owner(event))
        if not waiting:
            return None
        dealt = waiting[0]
        if dealt is None or not could_be_same(dealt, event.card):
            # Split hands may be turned over in any order.
            likely = (card for card in waiting[:8] if card and could_be_same(card, event.card))
            dealt = next(likely, dealt)
        waiting.remove(dealt)
        if dealt is None:
            return self.take(event.card, decks)
        if dealt != event.card and dealt == event.card[0]:
            self.gone[dealt] -= 1
            lacking = self.take(event.card, decks)
            # One too many of its rank was told when it was dealt.
            return lacking if lacking == event.card else None
        return None


def _owner(event: CardDealt | CardRevealed) -> str:
    """A card that several boxes take leaves the shoe once, under the first of them."""
    if event.to == "dealer":
        return "dealer"
    return str(event.box_numbers[0] if type(event) is CardDealt else event.box)
