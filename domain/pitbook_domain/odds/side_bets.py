"""The side bets' odds, exactly: every set of cards that a shoe can deal, as the judge pays it."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod, sqrt
from typing import NamedTuple

from pitbook_domain.cards import RANKS, SUITS
from pitbook_domain.round.side_bets import perfect_pairs_lines, twenty_one_plus_three_lines
from pitbook_domain.rules import PayTable

_DECK = [rank + suit for rank in RANKS for suit in SUITS]
_BETS = {"perfect_pairs": (2, perfect_pairs_lines), "21+3": (3, twenty_one_plus_three_lines)}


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
    size, lines_of = _BETS[kind]
    ways: Counter[tuple[str, ...]] = Counter()
    for cards in combinations_with_replacement(_DECK, size):
        ways[lines_of(cards)] += prod(comb(decks, cards.count(card)) for card in set(cards))
    return ways
