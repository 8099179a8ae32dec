"""The part of the rules that the main game's odds turn on, and hands reduced to what they count."""

from functools import cache
from typing import Literal, NamedTuple

from pitbook_domain.rules import DoubleOn, Rules, Surrender

Move = Literal["hit", "stand", "double", "split", "surrender"]

ACE, TEN = 1, 10
POINTS = range(ACE, TEN + 1)

# How many cards of each value, with aces at index 0 and tens at index 9.
Cards = tuple[int, ...]
NO_CARDS: Cards = (0,) * len(POINTS)

_DOUBLE_TOTALS: dict[DoubleOn, range] = {
    "any": range(2, 22),
    "9-11": range(9, 12),
    "10-11": range(10, 12),
}


class Game(NamedTuple):
    """Rule sets that differ only in their limits, chips or side bets are one game.

    Whether the dealer peeks, or has a hole card at all, matters only through what a blackjack
    takes. `split_by` decides only whether unlike tens may be split, and the analysis finds that
    no tens ever should be.
    """

    decks: int
    blackjack_takes_all: bool
    hits_soft_17: bool
    blackjack_pays: float
    double_on: DoubleOn
    double_after_split: bool
    max_hands: int
    resplit_aces: bool
    split_aces_one_card: bool
    surrender: Surrender

    @property
    def shoe(self) -> Cards:
        return (4 * self.decks,) * 9 + (16 * self.decks,)

    def may_double(self, hand: "Total", *, after_split: bool) -> bool:
        allowed = self.double_after_split or not after_split
        return allowed and hand.best in _DOUBLE_TOTALS[self.double_on]

    def most_hands(self, pair: int) -> int:
        return min(self.max_hands, 2) if pair == ACE and not self.resplit_aces else self.max_hands

    def dealer_draws(self, hand: "Total") -> bool:
        return hand.best < 17 or (hand.best == 17 and hand.is_soft and self.hits_soft_17)


class Total(NamedTuple):
    best: int
    is_soft: bool

    def plus(self, card: int) -> "Total":
        return _plus(self, card)


@cache
def _plus(total: Total, card: int) -> Total:
    hard = total.best - 10 * total.is_soft + card
    if (total.is_soft or card == ACE) and hard <= 11:
        return Total(hard + 10, is_soft=True)
    return Total(hard, is_soft=False)


def total_of(*cards: int) -> Total:
    total = Total(0, is_soft=False)
    for card in cards:
        total = total.plus(card)
    return total


def with_card(cards: Cards, card: int, copies: int = 1) -> Cards:
    return (*cards[: card - 1], cards[card - 1] + copies, *cards[card:])


def game_of(rules: Rules) -> Game:
    pays, to = rules.blackjack_pays.split(":")
    return Game(
        decks=rules.decks,
        blackjack_takes_all=rules.dealer_blackjack_takes == "all",
        hits_soft_17=rules.dealer_hits_soft_17,
        blackjack_pays=int(pays) / int(to),
        double_on=rules.double_on,
        double_after_split=rules.double_after_split,
        max_hands=rules.max_hands,
        resplit_aces=rules.resplit_aces,
        split_aces_one_card=rules.split_aces_one_card,
        surrender=rules.surrender,
    )
