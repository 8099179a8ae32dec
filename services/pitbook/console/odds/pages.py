"""Actual against theoretical win, and a table's edge with the strategy that it assumes."""

from datetime import date, timedelta
from itertools import groupby
from typing import NamedTuple

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.console.frame import STAFF, Area, later, typed, typed_day
from pitbook.console.frame.clock import today
from pitbook.console.odds import charts
from pitbook.odds.queries import (
    Group,
    Result,
    counted_results,
    results_between,
    summed,
    untracked_counts,
)
from pitbook.odds.service import table_odds
from pitbook.rounds.queries import list_tables
from pitbook.web.routes import current_book
from pitbook_domain.counts.sheet import Count
from pitbook_domain.money import Unit
from pitbook_domain.odds.edge import not_modelled
from pitbook_domain.odds.strategy import UP_CARDS, chart_of
from pitbook_domain.odds.wagers import BAND_CONFIDENCE, BAND_DEVIATIONS, Expectation

_USUAL_RANGE = timedelta(days=29)
_MOVES = {
    "hit": (later("H"), later("Hit")),
    "stand": (later("S"), later("Stand")),
    "double": (later("D"), later("Double")),
    "split": (later("P"), later("Split")),
    "surrender": (later("R"), later("Surrender")),
}

area = Area(__name__)


class Part(NamedTuple):
    """One currency's results."""

    total: Expectation
    chart: charts.Chart
    by_table: dict[Group, Expectation]
    by_dealer: dict[Group, Expectation]


class Untracked(NamedTuple):
    """One table's counts. The sums are of those that are whole."""

    table: str
    unit: Unit
    counted: int
    uncounted: int
    drop: int
    win: int


def _form() -> ResponseReturnValue:
    return _show(today() - _USUAL_RANGE, today(), None, [])


@area.page("/wins", roles=STAFF, back=_form)
def wins() -> ResponseReturnValue:
    last_day = typed_day("to") or today()
    first_day = typed_day("from") or last_day - _USUAL_RANGE
    with current_book().snapshot() as connection:
        results = results_between(connection, first_day, last_day, typed("table"), typed("dealer"))
        counts = untracked_counts(connection, first_day, last_day, typed("table"))
    # A count is no dealer's.
    counts = [] if typed("dealer") else counts
    return _show(first_day, last_day, results + counted_results(counts), counts)


@area.page("/wins/<table>", roles=STAFF)
def table(table: str) -> ResponseReturnValue:
    rules, odds = table_odds(current_book(), table)
    return render_template(
        "odds/table.html",
        table=table,
        rules=rules,
        odds=odds,
        not_modelled=not_modelled(rules),
        chart=chart_of(rules),
        up_cards=UP_CARDS,
        moves=_MOVES,
    )


def _show(
    first_day: date, last_day: date, results: list[Result] | None, counts: list[Count]
) -> str:
    """With no `results` at all, the filter was refused."""
    currencies = sorted({result.currency for result in results or ()})
    return render_template(
        "odds/wins.html",
        first_day=first_day,
        last_day=last_day,
        tables=[table["table"] for table in list_tables(current_book())["items"]],
        parts={c: _part([r for r in results or () if r.currency == c]) for c in currencies},
        is_refused=results is None,
        untracked=_untracked(counts),
        uncounted=sum(count.counted_win is None for count in counts),
        charts=charts,
        confidence=100 * BAND_CONFIDENCE,
        band_deviations=BAND_DEVIATIONS,
    )


def _part(results: list[Result]) -> Part:
    total = sum((result.expectation for result in results), Expectation())
    # One axis has one scale, which is the widest of any day.
    days = [
        (date.fromisoformat(day), found.at(total.decimals))
        for (day, _), found in summed(results, "day").items()
    ]
    chart = charts.running_chart(days)
    dealt = [result for result in results if result.expectation.rounds]
    return Part(total, chart, summed(results, "table"), summed(dealt, "dealer"))


def _untracked(counts: list[Count]) -> list[Untracked]:
    tables = []
    for (table, unit), own in groupby(counts, key=lambda count: (count.table, count.unit)):
        days = list(own)
        whole = [count for count in days if count.counted_win is not None]
        drop, win = (sum(getattr(c, name) for c in whole) for name in ("drop", "counted_win"))
        tables.append(Untracked(table, unit, len(whole), len(days) - len(whole), drop, win))
    return tables


area.menu(later("Win and odds"), wins, icon="chart", section="oversight", order=20)
