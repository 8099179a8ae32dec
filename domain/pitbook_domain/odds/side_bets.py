"""The side bets' odds, exactly: every set of cards that a shoe can deal, as the judge pays it."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod, sqrt
from typing import NamedTuple

from pitbook_domain.cards import RANKS, SUITS
from pitbook_domain.rules import PayTable
from pitbook_domain.side_bets import SIDE_BETS

_DECK = [rank + suit for rank in RANKS for suit in SUITS]


class SideOdds(NamedTuple):
    house_edge: float
    deviation: float


def side_odds(kind: str, pay_table: PayTable, decks: int) -> SideOdds:
    ways = _ways(kind, decks)
    mean = square = Fraction()
    for lines, number in ways.items():
        win = max((pay_table[line] for line in lines if line in pay_table), default=-1)
        chance = Fraction(number, ways.total())
        mean += chance * win
        square += chance * win * win
    return SideOdds(float(-mean), sqrt(square - mean * mean))


@cache
def _ways(kind: str, decks: int) -> Counter[tuple[str, ...]]:
    """In how many ways the shoe deals cards that make each set of lines."""
    bet = SIDE_BETS[kind]
    ways: Counter[tuple[str, ...]] = Counter()
    for cards in combinations_with_replacement(_DECK, 3 if bet.uses_up_card else 2):
        ways[bet.lines_made(cards)] += prod(comb(decks, cards.count(card)) for card in set(cards))
    return ways
