"""Judging a side bet: the best line that its cards make, on the table's own pay table."""

from functools import lru_cache
from itertools import product

from pitbook_domain.cards import SUITS, Card
from pitbook_domain.round.verdict import Line
from pitbook_domain.rules import Rules
from pitbook_domain.side_bets import SIDE_BETS


def perfect_pairs_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    return SIDE_BETS["perfect_pairs"].lines_made(cards)


def twenty_one_plus_three_lines(cards: tuple[Card, ...]) -> tuple[str, ...]:
    return SIDE_BETS["21+3"].lines_made(cards)


def uses_up_card(kind: str) -> bool:
    return kind in SIDE_BETS and SIDE_BETS[kind].uses_up_card


@lru_cache(maxsize=8192)
def _readings(kind: str, cards: tuple[Card, ...]) -> tuple[tuple[str, ...], ...]:
    """The lines made under every way of filling in the suits that the feed left out."""
    suited = ([card] if len(card) == 2 else [card + suit for suit in SUITS] for card in cards)
    return tuple(sorted({SIDE_BETS[kind].lines_made(reading) for reading in product(*suited)}))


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
