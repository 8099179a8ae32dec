"""What lies on the felt in a simulated round."""

from dataclasses import dataclass, field

from pitbook_domain.cards import Card, points


@dataclass(slots=True)
class Hand:
    number: int = 1
    cards: list[Card] = field(default_factory=list)
    # By player. The box's holder comes first.
    stakes: dict[str, int] = field(default_factory=dict)
    was_split: bool = False
    surrendered: bool = False
    total: int = 0
    is_soft: bool = False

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
        other = Hand(self.number, list(self.cards), self.stakes, self.was_split)
        other.total, other.is_soft = self.total, self.is_soft
        other.take(card)
        return other

    @property
    def is_blackjack(self) -> bool:
        return self.total == 21 and len(self.cards) == 2 and not self.was_split

    @property
    def is_live(self) -> bool:
        return not (self.total > 21 or self.surrendered or self.is_blackjack)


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

    @property
    def holder(self) -> str:
        return next(iter(self.stakes))

    def staked_by(self, player: str) -> int:
        side = sum(self.side_bets.values()) if player == self.holder else 0
        on_hands = sum(hand.stakes.get(player, 0) for hand in self.hands)
        return on_hands + side + self.insurance.get(player, 0)
