"""The side bets that can be judged. The rules, judge, odds, wording and entry page all read these.

A stored verdict names a bet's kind and its line, so neither is ever renamed or dropped.
"""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from pitbook_domain.cards import RANKS, Card
from pitbook_domain.errors import Message

Cards = tuple[Card, ...]

_RED = "HD"
_STRAIGHTS = {frozenset((RANKS + "A")[low : low + 3]) for low in range(len(RANKS) - 1)}


class PayLine(Struct, frozen=True):
    name: str
    # What it usually pays, to 1.
    pays: int
    # As in "Box 3 won with a flush".
    words: Message
    # The cards make the line if all of these hold.
    when: tuple[Callable[[Cards], bool], ...]


class SideBet(Struct, frozen=True, kw_only=True):
    kind: str
    title: Message
    # A box's first two cards, alone or with the dealer's up card.
    cards: Literal["first_two", "with_up_card"]
    # From the best to the worst.
    lines: tuple[PayLine, ...]
    # What stands for it on the entry page.
    shorthand: str

    @property
    def uses_up_card(self) -> bool:
        return self.cards == "with_up_card"

    @property
    def usual_pay_table(self) -> dict[str, int]:
        return {line.name: line.pays for line in self.lines}

    def line(self, name: str) -> PayLine:
        return next(line for line in self.lines if line.name == name)

    def lines_made(self, cards: Cards) -> tuple[str, ...]:
        """Every line that fits, so that a table which leaves one out pays the next."""
        return tuple(line.name for line in self.lines if all(holds(cards) for holds in line.when))


def _one_rank(cards: Cards) -> bool:
    return len({card[0] for card in cards}) == 1


def _one_suit(cards: Cards) -> bool:
    return len({card[1] for card in cards}) == 1


def _one_colour(cards: Cards) -> bool:
    return len({card[1] in _RED for card in cards}) == 1


def _straight(cards: Cards) -> bool:
    return frozenset(card[0] for card in cards) in _STRAIGHTS


_DEFINED = (
    SideBet(
        kind="perfect_pairs",
        title=Message("Perfect Pairs"),
        shorthand="pp",
        cards="first_two",
        lines=(
            PayLine("perfect", 25, Message("a perfect pair"), (_one_rank, _one_suit)),
            PayLine("coloured", 12, Message("a coloured pair"), (_one_rank, _one_colour)),
            PayLine("mixed", 6, Message("a mixed pair"), (_one_rank,)),
        ),
    ),
    SideBet(
        kind="21+3",
        title=Message("21+3"),
        shorthand="21+3",
        cards="with_up_card",
        lines=(
            PayLine(
                "suited_trips", 100, Message("three of a kind in one suit"), (_one_rank, _one_suit)
            ),
            PayLine("straight_flush", 40, Message("a straight flush"), (_straight, _one_suit)),
            PayLine("trips", 30, Message("three of a kind"), (_one_rank,)),
            PayLine("straight", 10, Message("a straight"), (_straight,)),
            PayLine("flush", 5, Message("a flush"), (_one_suit,)),
        ),
    ),
)

SIDE_BETS: dict[str, SideBet] = {bet.kind: bet for bet in _DEFINED}
