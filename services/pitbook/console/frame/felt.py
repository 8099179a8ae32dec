"""Lays a round out on the drawn table: which boxes there are, and the chips on each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from pitbook.console.frame.formats import nonzero, short
from pitbook.views.answers import BetAnswer, FeltAnswer, HandAnswer, LineAnswer
from pitbook_domain.money import Money

_CHIP_COLOURS = (1000, 500, 100, 25, 10, 5)
_BOXES_IN_AN_ARC = 7
# With more boxes than this, those that hold the same cards are drawn once.
_MOST_DRAWN = 14
_MOST_LISTED = 21


@dataclass
class Box:
    number: int
    hands: list[HandAnswer] = field(default_factory=list)
    bets: list[BetAnswer] = field(default_factory=list)
    # How far down the table's curve the box sits, from 0 at the ends to 3.
    drop: int = 0
    # How many boxes it stands for. It has the bets of them all.
    alike: int = 1

    @property
    def chips(self) -> list["Chip"]:
        """One for each currency and kind of stake on each hand, whoever put it up."""
        stakes: dict[tuple[str, str, int, bool], Money] = {}
        for bet in self.bets:
            code = bet["currency"]
            lines = [
                (line["kind"], line["hand"] or 1, "free" in line, line.get("free", line["staked"]))
                for line in bet["lines"]
            ]
            for kind, hand, is_free, staked in lines or [("main", 1, False, bet["staked"])]:
                key, stake = (code, kind, hand, is_free), Money.of_stored(code, staked)
                stakes[key] = stakes[key] + stake if key in stakes else stake
        return [
            Chip(kind, stake.decimal, code, is_free)
            for (code, kind, _hand, is_free), stake in stakes.items()
            if stake
        ]

    @property
    def cash_outs(self) -> list[dict[str, str | None]]:
        return [
            {"currency": bet["currency"], "owed": line["owed"]}
            for bet in self.bets
            for line in bet["lines"]
            if is_cash_out(line)
        ]


@dataclass(frozen=True)
class Chip:
    kind: str
    value: Decimal
    currency: str
    is_free: bool

    @property
    def label(self) -> str:
        is_whole = self.value == self.value.to_integral_value()
        return short(f"{self.value:.0f}" if is_whole else f"{self.value:f}")

    @property
    def colour(self) -> int:
        return next((worth for worth in _CHIP_COLOURS if self.value >= worth), 1)


def is_cash_out(line: LineAnswer) -> bool:
    """No other line of a main stake goes unaudited."""
    return line["kind"] == "main" and line.get("audited") is False


def boxes_of(played: FeltAnswer) -> list[Box]:
    """In a crowd, the commonest ways of playing the hand, the commonest first."""
    numbers = sorted({h["box"] for h in played["hands"]} | {b["box"] for b in played["bets"]})
    boxes = {number: Box(number) for number in numbers}
    for hand in played["hands"]:
        boxes[hand["box"]].hands.append(hand)
    for bet in played["bets"]:
        boxes[bet["box"]].bets.append(bet)
    drawn = list(boxes.values())
    if len(drawn) > _MOST_DRAWN:
        drawn = _merged(drawn)[:_MOST_DRAWN]
    if 2 < len(drawn) <= _BOXES_IN_AN_ARC:
        for place, box in enumerate(drawn):
            from_centre = 2 * place / (len(drawn) - 1) - 1
            box.drop = round(3 * (1 - from_centre**2))
    return drawn


def bets_listed(bets: list[BetAnswer]) -> list[BetAnswer]:
    """All of them or, of a crowd's, the first few, led by those on which something is due."""
    if len(bets) <= _MOST_LISTED:
        return bets
    return sorted(bets, key=lambda bet: not nonzero(bet["due"]))[:_MOST_LISTED]


def _merged(boxes: Iterable[Box]) -> list[Box]:
    by_cards: dict[str, Box] = {}
    for box in boxes:
        held = repr([(hand["cards"], hand["outcome"]) for hand in box.hands])
        first = by_cards.setdefault(held, box)
        if first is not box:
            first.alike += 1
            first.bets += box.bets
    return sorted(by_cards.values(), key=lambda box: -box.alike)
