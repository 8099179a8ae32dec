"""The side bets that can be judged. The rules, judge, odds, wording and entry page all read these.

A stored verdict names a bet's kind and its line, so neither is ever renamed or dropped.
"""

from typing import Literal

from msgspec import Struct

from pitbook_domain.conditions import Cards, When, between, exactly
from pitbook_domain.errors import Message

# A box's first two cards, alone or with the dealer's up card; or the dealer's finished hand.
LooksAt = Literal["first_two", "with_up_card", "dealer"]


class PayLine(Struct, frozen=True):
    name: str
    # What it usually pays, to 1. A casino's own bet has no usual pays, and has 0.
    pays: int
    # As in "The cards make a flush".
    words: str
    when: When


class SideBet(Struct, frozen=True, kw_only=True, cache_hash=True):
    kind: str
    title: str
    cards: LooksAt
    # From the best to the worst.
    lines: tuple[PayLine, ...]
    # What stands for it on the entry page.
    shorthand: str

    @property
    def uses_up_card(self) -> bool:
        return self.cards == "with_up_card"

    @property
    def asks_dealer_blackjack(self) -> bool:
        return any(line.when.dealer_blackjack is not None for line in self.lines)

    @property
    def asks_suits(self) -> bool:
        return any(line.when.asks_suits for line in self.lines)

    @property
    def asks_ranks(self) -> bool:
        return any(line.when.asks_ranks for line in self.lines)

    @property
    def usual_pay_table(self) -> dict[str, int]:
        return {line.name: line.pays for line in self.lines}

    def line(self, name: str) -> PayLine:
        return next(line for line in self.lines if line.name == name)

    def lines_made(self, cards: Cards, dealer_blackjack: bool = False) -> tuple[str, ...]:
        """Every line that fits, so that a table which leaves one out pays the next."""
        return tuple(line.name for line in self.lines if line.when.holds(cards, dealer_blackjack))


def _total(total: int, pays: int) -> PayLine:
    words = Message("a total of {total}", total=total)
    return PayLine(str(total), pays, words, When(total=exactly(total)))


def _suited_total(total: int, pays: int) -> PayLine:
    words = Message("a total of {total} in one suit", total=total)
    return PayLine(f"suited_{total}", pays, words, When(total=exactly(total), suited=True))


def _bust_with(cards: int, pays: int) -> PayLine:
    words = Message("a dealer's bust with {number} cards", number=cards)
    return PayLine(str(cards), pays, words, When(bust=True, cards=exactly(cards)))


_DEFINED = (
    SideBet(
        kind="perfect_pairs",
        title=Message("Perfect Pairs"),
        shorthand="pp",
        cards="first_two",
        lines=(
            PayLine("perfect", 25, Message("a perfect pair"), When(pair=True, suited=True)),
            PayLine("coloured", 12, Message("a coloured pair"), When(pair=True, one_colour=True)),
            PayLine("mixed", 6, Message("a mixed pair"), When(pair=True)),
        ),
    ),
    SideBet(
        kind="21+3",
        title=Message("21+3"),
        shorthand="21+3",
        cards="with_up_card",
        lines=(
            PayLine(
                "suited_trips",
                100,
                Message("three of a kind in one suit"),
                When(trips=True, suited=True),
            ),
            PayLine(
                "straight_flush", 40, Message("a straight flush"), When(straight=True, suited=True)
            ),
            PayLine("trips", 30, Message("three of a kind"), When(trips=True)),
            PayLine("straight", 10, Message("a straight"), When(straight=True)),
            PayLine("flush", 5, Message("a flush"), When(suited=True)),
        ),
    ),
    SideBet(
        kind="any_pair",
        title=Message("Any Pair"),
        shorthand="ap",
        cards="first_two",
        lines=(
            PayLine("suited", 25, Message("a pair in one suit"), When(pair=True, suited=True)),
            PayLine("pair", 8, Message("a pair"), When(pair=True)),
        ),
    ),
    SideBet(
        kind="hot_3",
        title=Message("Hot 3"),
        shorthand="hot3",
        cards="with_up_card",
        lines=(
            PayLine("777", 100, Message("three sevens"), When(ranks="777")),
            _suited_total(21, 20),
            _total(21, 4),
            _total(20, 2),
            _total(19, 1),
        ),
    ),
    SideBet(
        kind="lucky_lucky",
        title=Message("Lucky Lucky"),
        shorthand="lucky",
        cards="with_up_card",
        lines=(
            PayLine(
                "suited_777",
                200,
                Message("three sevens in one suit"),
                When(ranks="777", suited=True),
            ),
            PayLine(
                "suited_678", 100, Message("6, 7 and 8 in one suit"), When(ranks="678", suited=True)
            ),
            PayLine("777", 50, Message("three sevens"), When(ranks="777")),
            PayLine("678", 30, Message("6, 7 and 8"), When(ranks="678")),
            _suited_total(21, 15),
            _total(21, 3),
            _total(20, 2),
            _total(19, 2),
        ),
    ),
    SideBet(
        kind="lucky_ladies",
        title=Message("Lucky Ladies"),
        shorthand="ladies",
        cards="first_two",
        lines=(
            PayLine(
                "queens_of_hearts_with_blackjack",
                1000,
                Message("two queens of hearts against a dealer's blackjack"),
                When(ranks="QQ", suit="H", dealer_blackjack=True),
            ),
            PayLine(
                "queens_of_hearts", 125, Message("two queens of hearts"), When(ranks="QQ", suit="H")
            ),
            PayLine(
                "matched_20",
                19,
                Message("a total of 20 in one rank and suit"),
                When(total=exactly(20), pair=True, suited=True),
            ),
            _suited_total(20, 9),
            _total(20, 4),
        ),
    ),
    SideBet(
        kind="bust_it",
        title=Message("Bust It"),
        shorthand="bust",
        cards="dealer",
        lines=(
            PayLine(
                "8",
                250,
                Message("a dealer's bust with 8 cards or more"),
                When(bust=True, cards=between(8)),
            ),
            _bust_with(7, 100),
            _bust_with(6, 50),
            _bust_with(5, 9),
            _bust_with(4, 2),
            _bust_with(3, 1),
        ),
    ),
)

SIDE_BETS: dict[str, SideBet] = {bet.kind: bet for bet in _DEFINED}
