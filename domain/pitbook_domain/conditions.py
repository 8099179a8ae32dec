"""What a side bet's line asks of its cards. A condition is data: nothing in it is ever run."""

from msgspec import Struct

from pitbook_domain.cards import RANKS, Card, count

Cards = tuple[Card, ...]

# No hand has more cards, or a higher total.
HIGHEST = 32

_RED = "HD"
_ACE_BOTH_ENDS = RANKS + "A"


class When(Struct, frozen=True, kw_only=True):
    """The cards meet it if all that it gives holds. False asks for the opposite."""

    # As a hand counts, with an ace as 11 where that does not bust it.
    total: frozenset[int] | None = None
    # How many cards there are.
    cards: frozenset[int] | None = None
    # The cards include these, in any order.
    ranks: str | None = None
    # Every card is of this suit.
    suit: str | None = None
    # At least two, or three, are of one rank.
    pair: bool | None = None
    trips: bool | None = None
    suited: bool | None = None
    one_colour: bool | None = None
    straight: bool | None = None
    bust: bool | None = None
    dealer_blackjack: bool | None = None

    @property
    def asks_suits(self) -> bool:
        return (self.suit, self.suited, self.one_colour) != (None, None, None)

    @property
    def asks_ranks(self) -> bool:
        return (self.ranks, self.pair, self.trips, self.straight) != (None, None, None, None)

    def holds(self, cards: Cards, dealer_blackjack: bool = False) -> bool:
        ranks, suits = [card[0] for card in cards], {card[1:] for card in cards}
        return (
            (self.total is None or count(cards).total in self.total)
            and (self.cards is None or len(cards) in self.cards)
            and (self.ranks is None or _include(ranks, self.ranks))
            and (self.suit is None or suits == {self.suit})
            and (self.pair is None or self.pair == (len(set(ranks)) < len(ranks)))
            and (self.trips is None or self.trips == (max(map(ranks.count, ranks)) >= 3))
            and (self.suited is None or self.suited == (len(suits) == 1))
            and (self.one_colour is None or self.one_colour == _are_one_colour(suits))
            and (self.straight is None or self.straight == _are_straight(ranks))
            and (self.bust is None or self.bust == (count(cards).total > 21))
            and self.dealer_blackjack in (None, dealer_blackjack)
        )


def between(least: int, most: int = HIGHEST) -> frozenset[int]:
    return frozenset(range(least, most + 1))


def exactly(number: int) -> frozenset[int]:
    return frozenset((number,))


def _include(ranks: list[str], wanted: str) -> bool:
    return all(ranks.count(rank) >= wanted.count(rank) for rank in wanted)


def _are_one_colour(suits: set[str]) -> bool:
    return len({suit in _RED for suit in suits}) == 1


def _are_straight(ranks: list[str]) -> bool:
    """An ace is high or low, never both."""
    held, size = set(ranks), len(ranks)
    runs = (_ACE_BOTH_ENDS[low : low + size] for low in range(len(_ACE_BOTH_ENDS) - size + 1))
    return len(held) == size and any(held == set(run) for run in runs)
