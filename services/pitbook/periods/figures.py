"""A month's win, drop and hold: by table, by day and in all. The win is the ledger's."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from pitbook.compliance.document.section import Row
from pitbook.compliance.sections.figures import grouped, hold_of
from pitbook.ledger.of_period import wins_between
from pitbook.log.database import Connection
from pitbook.periods.adjustments import Adjustment
from pitbook_domain.counts.sheet import Count
from pitbook_domain.money import Money, Unit
from pitbook_domain.months import Month
from pitbook_domain.streams import name_of


class Line(NamedTuple):
    """What the ledger, or else a count, says of one table's day."""

    table: str
    day: date
    win: Money
    drop: Money | None = None
    # None until the count has its closer and its drop.
    counted_win: Money | None = None
    variance: Money | None = None

    @property
    def currency(self) -> str:
        return self.win.unit.code


def lines_of(connection: Connection, month: Month, counts: Sequence[Count]) -> list[Line]:
    lines = [
        Line(name_of(each.stream), each.day, Money(each.win, Unit(each.currency, each.decimals)))
        for each in wins_between(connection, month.first_day, month.last_day)
    ]
    for count in counts:
        drop, won, variance = (
            None if minor is None else Money(minor, count.unit)
            for minor in (count.drop, count.counted_win, count.variance)
        )
        lines.append(Line(count.table, count.day, Money(0, count.unit), drop, won, variance))
    return lines


def by_table(lines: Iterable[Line]) -> list[Row]:
    groups = grouped(lines, lambda line: (line.table, line.currency))
    return [{"table": table, **_added_up(own)} for (table, _), own in groups.items()]


def by_day(lines: Iterable[Line]) -> list[Row]:
    groups = grouped(lines, lambda line: (line.day, line.currency))
    return [{"day": day, **_added_up(own)} for (day, _), own in groups.items()]


def totals(lines: Iterable[Line], adjustments: Sequence[Adjustment]) -> list[Row]:
    """Adjustments stand beside the month's own win, and are no part of it or of its hold."""
    zeros = [Line(each.table, each.day, Money(0, each.win.unit)) for each in adjustments]
    rows = []
    for (currency,), own in grouped([*lines, *zeros], lambda line: (line.currency,)).items():
        row = _added_up(own)
        zero = Money(0, row["win"].unit)
        moved = sum((each.win for each in adjustments if each.win.unit.code == currency), zero)
        rows.append(row | {"adjustments": moved, "adjusted_win": row["win"] + moved})
    return rows


def _added_up(lines: Sequence[Line]) -> Row:
    zero = Money(0, max(line.win.unit for line in lines))

    def total(amounts: Iterable[Money | None]) -> Money | None:
        known = [amount for amount in amounts if amount is not None]
        return sum(known, zero) if known else None

    counted_win = total(line.counted_win for line in lines)
    counted_drop = total(line.drop for line in lines if line.counted_win is not None)
    return {
        "currency": zero.unit.code,
        "win": total(line.win for line in lines),
        "drop": total(line.drop for line in lines),
        "counted_win": counted_win,
        "hold": hold_of({"counted_win": counted_win, "drop": counted_drop}),
        "variance": total(line.variance for line in lines),
    }
