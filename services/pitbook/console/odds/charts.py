"""Where the marks of the win's charts go. The templates draw them."""

from collections.abc import Sequence
from datetime import date
from itertools import accumulate
from math import ceil, floor, log10
from typing import NamedTuple

from pitbook_domain.odds.wagers import Expectation

WIDTH, HEIGHT = 960, 300
LEFT, RIGHT, TOP, BOTTOM = 108, WIDTH - 40, 14, HEIGHT - 30
_MOST_TICKS = 6
_MOST_DAY_LABELS = 7
# A row's gauge runs from 0 to 100 and shows this many standard deviations each way.
_GAUGE_REACH = 4.5


class Mark(NamedTuple):
    day: date
    x: float
    y: float
    to_date: Expectation


class Chart(NamedTuple):
    """Running totals from the start of the first day. Lines and the band are SVG points."""

    actual: str
    theoretical: str
    band: str
    marks: list[Mark]
    labelled: list[Mark]
    # Amounts in minor units, each with its height.
    ticks: list[tuple[int, float]]


def running_chart(days: Sequence[tuple[date, Expectation]]) -> Chart:
    totals = list(accumulate((found for _, found in days), initial=Expectation()))
    ticks = _ticks([amount for total in totals for amount in (total.win, *total.band)])
    span = (days[-1][0] - days[0][0]).days + 1
    steps = [0, *((day - days[0][0]).days + 1 for day, _ in days)]
    xs = [round(LEFT + (RIGHT - LEFT) * step / span, 1) for step in steps]

    def y(amount: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (amount - ticks[0]) / (ticks[-1] - ticks[0]), 1)

    def points(amounts: list[int]) -> list[str]:
        return [f"{x},{y(amount)}" for x, amount in zip(xs, amounts, strict=True)]

    low, high = (points([total.band[side] for total in totals]) for side in (0, 1))
    marks = [
        Mark(day, x, y(total.win), total)
        for (day, _), x, total in zip(days, xs[1:], totals[1:], strict=True)
    ]
    return Chart(
        actual=" ".join(points([total.win for total in totals])),
        theoretical=" ".join(points([total.theoretical_win for total in totals])),
        band=" ".join(high + low[::-1]),
        marks=marks,
        labelled=_spaced(marks),
        ticks=[(tick, y(tick)) for tick in ticks],
    )


def on_gauge(deviations: float) -> float:
    return round(50 + 50 * max(-1, min(1, deviations / _GAUGE_REACH)), 1)


def _ticks(amounts: list[int]) -> list[int]:
    """Round amounts that enclose these."""
    low, high = min(amounts), max(*amounts, min(amounts) + _MOST_TICKS)
    rough = (high - low) / _MOST_TICKS
    unit = 10 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [n * step for n in range(floor(low / step), ceil(high / step) + 1)]


def _spaced(marks: list[Mark]) -> list[Mark]:
    spaced = [marks[-1]]
    for mark in reversed(marks):
        if spaced[-1].x - mark.x >= (RIGHT - LEFT) / (_MOST_DAY_LABELS + 1):
            spaced.append(mark)
    return spaced
