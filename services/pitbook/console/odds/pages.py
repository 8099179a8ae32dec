"""Actual against theoretical win, and a table's edge with the strategy that it assumes."""

from datetime import date, timedelta
from typing import NamedTuple

from flask import render_template
from flask.typing import ResponseReturnValue

from pitbook.console.frame import STAFF, Area, later, typed, typed_day
from pitbook.console.frame.clock import today
from pitbook.console.odds import charts
from pitbook.odds.queries import Group, Result, results_between, summed
from pitbook.odds.service import table_odds
from pitbook.rounds.queries import list_tables
from pitbook.web.routes import current_book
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


def _form() -> ResponseReturnValue:
    return _show(today() - _USUAL_RANGE, today(), [])


@area.page("/wins", roles=STAFF, back=_form)
def wins() -> ResponseReturnValue:
    last_day = typed_day("to") or today()
    first_day = typed_day("from") or last_day - _USUAL_RANGE
    with current_book().snapshot() as connection:
        results = results_between(connection, first_day, last_day, typed("table"), typed("dealer"))
    return _show(first_day, last_day, results)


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


def _show(first_day: date, last_day: date, results: list[Result]) -> str:
    currencies = sorted({result.currency for result in results})
    return render_template(
        "odds/wins.html",
        first_day=first_day,
        last_day=last_day,
        tables=[table["table"] for table in list_tables(current_book())["items"]],
        parts={c: _part([r for r in results if r.currency == c]) for c in currencies},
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
    return Part(total, chart, summed(results, "table"), summed(results, "dealer"))


area.menu(later("Win and odds"), wins, icon="chart", section="oversight", order=20)
