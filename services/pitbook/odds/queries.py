"""Actual against theoretical win."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Literal, NamedTuple, cast

from pitbook.cashier.counts.queries import counts_between
from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager, map_page
from pitbook.odds.answers import Win
from pitbook.odds.service import read_odds
from pitbook.odds.wagers import shifts_between
from pitbook.rounds.decided import rules_named
from pitbook_domain.counts.sheet import Count
from pitbook_domain.errors import Message
from pitbook_domain.money import Unit
from pitbook_domain.odds.edge import Odds
from pitbook_domain.odds.wagers import Expectation, expectation_of
from pitbook_domain.rules import Rules
from pitbook_domain.streams import name_of, table_stream

By = Literal["table", "dealer", "day"]
# A table, a dealer or a day, and a currency. No dealer is "".
Group = tuple[str, str]

_BY_GROUP = Pager({"name": str, "currency": str})


class Result(NamedTuple):
    table: str
    dealer: str | None
    day: date
    currency: str
    expectation: Expectation

    @property
    def unit(self) -> Unit:
        return self.expectation.unit(self.currency)


def results_between(
    connection: Connection,
    first_day: date,
    last_day: date,
    table: str | None = None,
    dealer: str | None = None,
) -> list[Result]:
    """In order of day. Both days are included."""
    if first_day > last_day:
        cause = Message("{first} is after the last day, {last}.", first=first_day, last=last_day)
        raise InvalidError(cause, "from")
    known: dict[str, tuple[Rules, Odds]] = {}
    results = []
    only = None if table is None else table_stream(table)
    for stream, day, shift in shifts_between(connection, first_day, last_day, only):
        if dealer in (None, shift.dealer):
            if shift.rules_digest not in known:
                rules = rules_named(connection, stream, shift.rules_digest)
                known[shift.rules_digest] = rules, read_odds(connection, rules)
            rules, odds = known[shift.rules_digest]
            decimals = shift.decimals
            if decimals is None:
                decimals = Unit.of_stored(shift.currency, rules.chip).decimals
            expectation = expectation_of(shift.wagers, odds).at(decimals)
            results.append(Result(name_of(stream), shift.dealer, day, shift.currency, expectation))
    return results


def untracked_counts(
    connection: Connection, first_day: date, last_day: date, table: str | None = None
) -> list[Count]:
    return [c for c in counts_between(connection, first_day, last_day, table) if not c.tracked]


def counted_results(counts: Iterable[Count]) -> list[Result]:
    """What whole counts gave untracked tables, which is no dealer's."""
    results = []
    for count in counts:
        if count.counted_win is not None:
            win = count.untracked_win
            found = Expectation(win=win, counted=win, decimals=count.unit.decimals)
            results.append(Result(count.table, None, count.day, count.currency, found))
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
) -> Page[Win]:
    with book.snapshot() as connection:
        results = results_between(connection, first_day, last_day, table, dealer)
        if dealer is None:
            results += counted_results(untracked_counts(connection, first_day, last_day, table))
    sums = summed(results, by)

    def show(group: Group) -> Win:
        name, currency = group
        return cast("Win", {by: name or None, **show_expectation(sums[group], currency)})

    return map_page(_BY_GROUP.cut(sums, tuple, limit, cursor), show)


def show_expectation(found: Expectation, currency: str) -> Win:
    (low, high), write = found.band, found.unit(currency).write
    shown: Win = {
        "currency": currency,
        "rounds": found.rounds,
        "staked": write(found.staked),
        "win": write(found.win),
        "theoretical_win": write(found.theoretical_win),
        "band_low": write(low),
        "band_high": write(high),
        "deviations": None if found.deviations is None else round(found.deviations, 2),
        "within_chance": found.is_within_chance,
    }
    if found.remedies:
        shown["remedies"] = write(found.remedies)
    if found.counted:
        shown["untracked_win"] = write(found.counted)
    if left_out := found.not_modelled(currency) + found.not_by_cards(currency):
        shown["not_modelled"] = [str(why) for why in left_out]
    return shown
