"""Lays a round out on the drawn table: which boxes there are, and the chips on each."""

from dataclasses import dataclass, field
from decimal import Decimal

from pitbook.console.frame.formats import short
from pitbook.views.answers import BetAnswer, FeltAnswer, HandAnswer

_CHIP_COLOURS = (1000, 500, 100, 25, 10, 5)
_BOXES_IN_AN_ARC = 7


@dataclass
class Box:
    number: int
    hands: list[HandAnswer] = field(default_factory=list)
    bets: list[BetAnswer] = field(default_factory=list)
    # How far down the table's curve the box sits, from 0 at the ends to 3.
    drop: int = 0

    @property
    def chips(self) -> list["Chip"]:
        """One for each kind of stake on each hand, whoever put it up."""
        stakes: dict[tuple[str, int], Decimal] = {}
        for bet in self.bets:
            lines = [(line["kind"], line["hand"] or 1, line["staked"]) for line in bet["lines"]]
            for kind, hand, staked in lines or [("main", 1, bet["staked"])]:
                stakes[kind, hand] = stakes.get((kind, hand), Decimal()) + Decimal(staked)
        return [Chip(kind, value) for (kind, _hand), value in stakes.items() if value]


@dataclass(frozen=True)
class Chip:
    kind: str
    value: Decimal

    @property
    def label(self) -> str:
        is_whole = self.value == self.value.to_integral_value()
        return short(f"{self.value:.0f}" if is_whole else f"{self.value:f}")

    @property
    def colour(self) -> int:
        return next((worth for worth in _CHIP_COLOURS if self.value >= worth), 1)


def boxes_of(played: FeltAnswer) -> list[Box]:
    numbers = sorted({h["box"] for h in played["hands"]} | {b["box"] for b in played["bets"]})
    boxes = {number: Box(number) for number in numbers}
    for hand in played["hands"]:
        boxes[hand["box"]].hands.append(hand)
    for bet in played["bets"]:
        boxes[bet["box"]].bets.append(bet)
    if 2 < len(numbers) <= _BOXES_IN_AN_ARC:
        for place, box in enumerate(boxes.values()):
            from_centre = 2 * place / (len(numbers) - 1) - 1
            box.drop = round(3 * (1 - from_centre**2))
    return list(boxes.values())
