"""The cards on the felt while a round is folded: a player's hand, and the dealer's."""

from msgspec import Struct, field

from pitbook_domain.cards import HIDDEN, Card, Count, count, points
from pitbook_domain.rules import Rules

# No hand can use more. The bound keeps the fold linear whatever a feed sends.
MAX_CARDS = 32


class Hand(Struct, gc=False):
    number: int = 1
    cards: list[Card] = field(default_factory=list)
    total: int = 0
    # For each card still face down: its place in the hand, and the event that dealt it.
    face_down: dict[int, str] = field(default_factory=dict)
    # Face-down cards that came when the hand was closed. Their reveals are passed over.
    set_aside: int = 0
    from_split: bool = False
    split_aces: bool = False
    # How many cards it ends with, once a double or the split of aces has fixed that.
    size: int | None = None
    asked: bool = False
    doubled: bool = False
    stood: bool = False
    surrendered: bool = False
    # It has the cards of a Charlie, and is one unless it has bust.
    is_full: bool = False

    def recount(self) -> None:
        self.total = count(self.cards).total

    @property
    def is_known(self) -> bool:
        return HIDDEN not in self.cards

    @property
    def is_bust(self) -> bool:
        return self.total > 21

    @property
    def is_blackjack(self) -> bool:
        return self.total == 21 and len(self.cards) == 2 and not (self.from_split or self.doubled)

    @property
    def is_live(self) -> bool:
        return not (self.total > 21 or self.surrendered or self.is_full or self.is_blackjack)

    @property
    def awaits_card(self) -> bool:
        return self.asked or len(self.cards) < (self.size or 2)


class Dealer(Struct, gc=False):
    cards: list[Card] = field(default_factory=list)
    # The event that dealt each card.
    events: list[str] = field(default_factory=list)
    face_down: list[int] = field(default_factory=list)
    up: Card | None = None

    def has_blackjack(self, rules: Rules) -> bool | None:
        """None where the cards that are known cannot tell."""
        known = [points(card) for card in self.cards[:2] if card != HIDDEN]
        if len(known) == 2:
            return sorted(known) == [1, 10]
        if known and known[0] not in (1, 10):
            return False
        # The dealer has peeked, and would have shown a blackjack.
        if rules.hole_card == "peek" and self.up is not None:
            return False
        return None


def must_draw(dealer: Count, rules: Rules) -> bool:
    if dealer.total == 17 and dealer.is_soft:
        return rules.dealer_hits_soft_17
    return dealer.total < 17
