"""A physical shoe: so many decks, shuffled, and dealt down to the cut card."""

from random import Random

from pitbook_domain.cards import RANKS, SUITS, Card
from pitbook_domain.simulation.plan import Faults

# Enough for nearly any hand, so that a round is rarely begun that the shoe cannot finish.
_CARDS_PER_HAND = 5


class Shoe:
    def __init__(self, decks: int, penetration: float, hands: int, random: Random) -> None:
        self._full = [rank + suit for rank in RANKS for suit in SUITS] * decks
        self._cut = max(len(self._full) * (1 - penetration), hands * _CARDS_PER_HAND)
        self._random = random
        self.cards: list[Card] = []
        self.shuffles = 0

    @property
    def is_spent(self) -> bool:
        return len(self.cards) <= self._cut

    def shuffle(self, faults: Faults) -> None:
        self.cards = [card for card in self._full if card[0] not in faults.missing]
        for card in faults.missing:
            if card in self.cards:
                self.cards.remove(card)
        self.cards += faults.extra
        self._random.shuffle(self.cards)
        self.shuffles += 1

    def draw(self) -> Card:
        return self.cards.pop()


class EndlessShoe(Shoe):
    """Each card is drawn from a full deck."""

    def __init__(self, random: Random) -> None:
        super().__init__(1, 1, 0, random)

    def draw(self) -> Card:
        return self._random.choice(self.cards)
