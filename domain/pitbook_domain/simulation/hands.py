"""What lies on the felt in a simulated round."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pitbook_domain.cards import Card, points
from pitbook_domain.money import Unit


class Wallet(NamedTuple):
    """Where a bettor's first stake came from."""

    # None is the table's.
    unit: Unit | None = None
    brand: str | None = None
    funding: str = "cash"


CHIPS = Wallet()


@dataclass(slots=True)
class Hand:
    number: int = 1
    cards: list[Card] = field(default_factory=list)
    # Each player's own money. The box's holder comes first.
    stakes: dict[str, int] = field(default_factory=dict)
    was_split: bool = False
    surrendered: bool = False
    total: int = 0
    is_soft: bool = False
    # By player: the house's stakes, and free bets.
    free: dict[str, int] = field(default_factory=dict)

    def take(self, card: Card) -> None:
        self.cards.append(card)
        worth = points(card)
        self.total += worth
        if worth == 1 and self.total <= 11:
            self.total += 10
            self.is_soft = True
        elif self.is_soft and self.total > 21:
            self.total -= 10
            self.is_soft = False

    def give_up_second_card(self) -> Card:
        first, second = self.cards
        self.cards, self.total, self.is_soft, self.was_split = [], 0, False, True
        self.take(first)
        return second

    def with_card(self, card: Card) -> "Hand":
        other = Hand(self.number, list(self.cards), self.stakes, self.was_split, free=self.free)
        other.total, other.is_soft = self.total, self.is_soft
        other.take(card)
        return other

    @property
    def is_blackjack(self) -> bool:
        return self.total == 21 and len(self.cards) == 2 and not self.was_split

    @property
    def is_live(self) -> bool:
        return not (self.total > 21 or self.surrendered or self.is_blackjack)

    def is_charlie(self, cards: int | None) -> bool:
        return len(self.cards) == cards and self.total <= 21


@dataclass(slots=True)
class Box:
    number: int
    # Each bettor's first stake. The holder comes first.
    stakes: dict[str, int]
    # The holder's, by kind.
    side_bets: dict[str, int] = field(default_factory=dict)
    hands: list[Hand] = field(default_factory=list)
    first_cards: tuple[Card, ...] = ()
    insurance: dict[str, int] = field(default_factory=dict)
    even_money: tuple[str, ...] = ()
    wallets: dict[str, Wallet] = field(default_factory=dict)
    # What each player who cashed out took.
    cashed: dict[str, int] = field(default_factory=dict)
    # False for another operator's, of which the feed shows only the cards and moves.
    is_ours: bool = True

    @property
    def holder(self) -> str:
        return next(iter(self.stakes))

    def wallet(self, player: str) -> Wallet:
        return self.wallets.get(player, CHIPS)

    def riding_on(self, hand: Hand) -> list[str]:
        return [player for player in hand.stakes if player not in self.cashed]

    def staked_by(self, player: str) -> int:
        side = sum(self.side_bets.values()) if player == self.holder else 0
        on_hands = sum(hand.stakes.get(player, 0) for hand in self.hands)
        return on_hands + side + self.insurance.get(player, 0)
