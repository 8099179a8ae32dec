"""The part of the rules that the main game's odds turn on, and hands reduced to what they count."""

from functools import cache
from typing import Any, Literal, NamedTuple, Self, cast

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

# So many that no figure shows the cards that have left them.
_ENDLESS_DECKS = 10**9


class Variant(NamedTuple):
    """The rules that only some games have."""

    charlie: int | None = None
    surrender_against_ace: bool = True
    dealer_22_pushes: bool = False
    free_doubles: bool = False
    free_splits: bool = False


_PLAIN = Variant()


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
    def variant(self) -> Variant:
        return _PLAIN

    @property
    def shoe(self) -> Cards:
        return (4 * self.decks,) * 9 + (16 * self.decks,)

    def may_double(self, hand: "Total", *, after_split: bool) -> bool:
        allowed = self.double_after_split or not after_split
        return allowed and hand.best in _DOUBLE_TOTALS[self.double_on]

    def may_surrender(self, up: int) -> bool:
        return self.surrender != "none" and (up != ACE or self.variant.surrender_against_ace)

    def doubles_free(self, hand: "Total") -> bool:
        return self.variant.free_doubles and not hand.is_soft and 9 <= hand.best <= 11

    def splits_free(self, pair: int) -> bool:
        return self.variant.free_splits and pair != TEN

    def most_hands(self, pair: int) -> int:
        return min(self.max_hands, 2) if pair == ACE and not self.resplit_aces else self.max_hands

    def dealer_draws(self, hand: "Total") -> bool:
        return hand.best < 17 or (hand.best == 17 and hand.is_soft and self.hits_soft_17)


class _VariedGame(Game):
    """Programs unpack a game as ten rules, so only one that has a variant holds it, at its end."""

    def __new__(cls, *rules: object) -> Self:
        return tuple.__new__(cls, rules)

    def __repr__(self) -> str:
        return f"{Game(*self[:10])!r} with {self.variant!r}"

    def _replace(self, **changes: Any) -> Self:
        return type(self)(*Game(*self[:10])._replace(**changes), self.variant)

    @property
    def variant(self) -> Variant:
        return cast("Variant", self[-1])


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


class Spot(NamedTuple):
    """All that the chart asks about a hand."""

    total: Total
    # Counted only where there is a Charlie to draw to.
    cards: int = 2
    # The house's stake rides on it, so a loss costs no more than a tie.
    is_free: bool = False
    # It may be split. Only a free pair needs this: the others have rows of their own.
    is_pair: bool = False

    @property
    def key(self) -> "Total | Spot":
        """Its row's name in the chart, which is its total unless more than that matters."""
        return self.total if self == Spot(self.total) else self


@cache
def after_drawing(spot: Spot, card: int, charlie: int | None) -> Spot:
    return Spot(spot.total.plus(card), spot.cards + bool(charlie), spot.is_free)


@cache
def as_charted(spot: Spot, charlie: int | None) -> Spot:
    """The chart goes by totals, and has other rows only for a hand one card short of a Charlie."""
    return spot if spot.cards + 1 == charlie else spot._replace(cards=2)


def has_choice(spot: Spot, charlie: int | None) -> bool:
    """Whether a hit is worth a thought. On a soft 21 it is, when it may lead to a Charlie."""
    if charlie is None:
        return spot.total.best < 21
    return spot.cards < charlie and (spot.total.best < 21 or spot.total.is_soft)


def total_of(*cards: int) -> Total:
    total = Total(0, is_soft=False)
    for card in cards:
        total = total.plus(card)
    return total


def with_card(cards: Cards, card: int, copies: int = 1) -> Cards:
    return (*cards[: card - 1], cards[card - 1] + copies, *cards[card:])


def game_of(rules: Rules) -> Game:
    pays, to = rules.blackjack_pays.split(":")
    game = Game(
        decks=_ENDLESS_DECKS if rules.decks == "infinite" else rules.decks,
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
    variant = Variant(
        charlie=rules.charlie,
        surrender_against_ace=rules.surrender_against_ace,
        dealer_22_pushes=rules.dealer_22_pushes,
        free_doubles=rules.free_doubles is not None,
        free_splits=rules.free_splits is not None,
    )
    return game if variant == _PLAIN else _VariedGame(*game, variant)
