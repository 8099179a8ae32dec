"""Side bets: which lines a box's first two cards make, and what the best of them pays."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product

from pitbook_domain.cards import RANKS, SUITS, Card
from pitbook_domain.round.verdict import Line
from pitbook_domain.rules import Rules

_RED = "HD"
_STRAIGHTS = {frozenset((RANKS + "A")[low : low + 3]) for low in range(len(RANKS) - 1)}


def perfect_pairs_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    (rank, suit), (other_rank, other_suit) = ((card[0], card[1]) for card in cards)
    if rank != other_rank:
        return ()
    if suit == other_suit:
        return ("perfect", "coloured", "mixed")
    return ("coloured", "mixed") if (suit in _RED) == (other_suit in _RED) else ("mixed",)


def twenty_one_plus_three_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    ranks = frozenset(card[0] for card in cards)
    flush = len({card[1] for card in cards}) == 1
    if len(ranks) == 1:
        return ("suited_trips", "trips", "flush") if flush else ("trips",)
    if ranks in _STRAIGHTS:
        return ("straight_flush", "straight", "flush") if flush else ("straight",)
    return ("flush",) if flush else ()


_LINES: dict[str, Callable[[tuple[Card, ...]], tuple[str, ...]]] = {
    "perfect_pairs": perfect_pairs_lines,
    "21+3": twenty_one_plus_three_lines,
}


def uses_up_card(kind: str) -> bool:
    return kind == "21+3"


@lru_cache(maxsize=8192)
def _readings(kind: str, cards: tuple[Card, ...]) -> tuple[tuple[str, ...], ...]:
    """The lines made under every way of filling in the suits that the feed left out."""
    suited = ([card] if len(card) == 2 else [card + suit for suit in SUITS] for card in cards)
    return tuple(sorted({_LINES[kind](reading) for reading in product(*suited)}))


def side_bet_line(kind: str, stake: int, cards: tuple[Card, ...], rules: Rules) -> Line:
    if kind not in rules.side_bets:
        return Line(kind, None, stake, stake, "not_offered")
    pay_table = rules.side_bets[kind]
    if pay_table is None:
        return Line(kind, None, stake, None, "unaudited")
    results = [
        max(((pay_table[line], line) for line in lines if line in pay_table), default=(0, ""))
        for lines in _readings(kind, cards)
    ]
    pays, line = results[0]
    if any(other != pays for other, _ in results):
        return Line(kind, None, stake, None, "unaudited")
    if pays == 0:
        return Line(kind, None, stake, 0, "side_lost")
    owed = stake + rules.winnings(stake, pays)
    return Line(kind, None, stake, owed, "side_won", {"line": line, "pays": pays})
