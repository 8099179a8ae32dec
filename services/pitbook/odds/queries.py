"""Actual against theoretical win."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any, Literal, NamedTuple

from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.odds.service import read_odds
from pitbook.odds.wagers import shifts_between
from pitbook.rounds.stored import read_rules
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.money import write_amount
from pitbook_domain.odds.edge import Odds
from pitbook_domain.odds.wagers import Expectation, expectation_of
from pitbook_domain.streams import name_of, table_stream

By = Literal["table", "dealer", "day"]
# A table, a dealer or a day, and a currency. No dealer is "".
Group = tuple[str, str]


class Result(NamedTuple):
    table: str
    dealer: str | None
    day: date
    currency: str
    expectation: Expectation


def results_between(
    connection: Connection,
    first_day: date,
    last_day: date,
    table: str | None = None,
    dealer: str | None = None,
) -> list[Result]:
    """In order of day. Both days are included."""
    if first_day > last_day:
        raise InvalidError(f"{first_day} is after the last day, {last_day}.", "from")
    odds: dict[str, Odds] = {}
    results = []
    only = None if table is None else table_stream(table)
    for stream, day, shift in shifts_between(connection, first_day, last_day, only):
        if dealer in (None, shift.dealer):
            if shift.rules_digest not in odds:
                odds[shift.rules_digest] = _odds_at(connection, stream, shift.rules_digest)
            expectation = expectation_of(shift.wagers, odds[shift.rules_digest])
            results.append(Result(name_of(stream), shift.dealer, day, shift.currency, expectation))
    return results


def summed(results: Iterable[Result], by: By) -> dict[Group, Expectation]:
    sums: dict[Group, Expectation] = defaultdict(Expectation)
    for result in results:
        sums[str(getattr(result, by) or ""), result.currency] += result.expectation
    return dict(sorted(sums.items()))


def find_wins(
    book: Book,
    first_day: date,
    last_day: date,
    by: By = "table",
    table: str | None = None,
    dealer: str | None = None,
    limit: int = 100,
    cursor: str | None = None,
) -> Page:
    after = read_cursor(cursor, tuple[str, str]) if cursor else ("", "")
    with book.snapshot() as connection:
        sums = summed(results_between(connection, first_day, last_day, table, dealer), by)
    groups = [group for group in sums if group > after]
    return page_of(
        groups,
        limit,
        key=lambda group: group,
        show=lambda group: {by: group[0] or None, **show_expectation(sums[group], group[1])},
    )


def show_expectation(found: Expectation, currency: str) -> dict[str, Any]:
    low, high = found.band
    amounts = {
        "staked": found.staked,
        "win": found.win,
        "theoretical_win": found.theoretical_win,
        "band_low": low,
        "band_high": high,
    }
    return {
        "currency": currency,
        "rounds": found.rounds,
        **{name: write_amount(amount, currency) for name, amount in amounts.items()},
        "deviations": None if found.deviations is None else round(found.deviations, 2),
        "within_chance": found.is_within_chance,
    }


def _odds_at(connection: Connection, stream: str, digest: str) -> Odds:
    found = connection.execute(
        "SELECT rules FROM rule_sets WHERE stream = %s AND digest = %s", (stream, digest)
    )
    return read_odds(connection, read_rules(found.fetchall()[0][0]))
