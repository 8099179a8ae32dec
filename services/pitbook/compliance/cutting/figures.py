"""Totals, tables and dealers: added up from the rounds, and tied to the ledger."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from pitbook.cashier.counts.queries import counts_of_day
from pitbook.compliance.cutting.ledger import Wins, table_wins
from pitbook.compliance.cutting.rows import row_of, streamed
from pitbook.compliance.document.sections import COUNT, DEALERS, PLAY, TABLES, TOTALS, Row
from pitbook.errors import ConflictError
from pitbook.log.database import Connection
from pitbook.odds.queries import results_between, summed
from pitbook_domain.counts.sheet import Count
from pitbook_domain.counts.shown import show_count
from pitbook_domain.money import write_amount
from pitbook_domain.streams import name_of

_DECIDED = "FILTER (WHERE status IN ('settled', 'void'))"
_MISPAID = "FILTER (WHERE 'mispaid' = ANY(findings))"
_PLAY = f"""
    SELECT stream, currency, dealer, count(*) {_DECIDED} AS rounds,
           sum(staked) {_DECIDED} AS staked, sum(owed) AS owed, sum(paid) {_DECIDED} AS paid,
           sum(staked - owed) AS win, sum(underpaid) AS underpaid, sum(overpaid) AS overpaid,
           sum(staked) FILTER (WHERE status = 'void') AS voided,
           sum(staked) FILTER (WHERE status IN ('open', 'held')) AS in_play,
           count(*) FILTER (WHERE findings <> '{{}}') AS errors,
           sum(underpaid) {_MISPAID} AS paid_short, sum(overpaid) {_MISPAID} AS paid_over
    FROM rounds WHERE day = %(day)s GROUP BY stream, currency, dealer
"""
_OF_PLAY = ("rounds", *PLAY, "theoretical_win")
_OF_DEALERS = ("rounds", "staked", "win", "theoretical_win", "errors", "paid_short", "paid_over")
_ADDED_UP = (*_OF_PLAY, "win_month_to_date", "win_year_to_date")
_HOLD_DECIMALS = 6

_Sums = defaultdict[tuple[str, str], Counter[str]]


class Figures(NamedTuple):
    totals: list[Row]
    tables: list[Row]
    dealers: list[Row]


def figures_of(connection: Connection, day: date) -> Figures:
    by_table, by_dealer = _add_up_rounds(connection, day)
    ledger = table_wins(connection, day)
    counts = {(count.table, count.currency): count for count in counts_of_day(connection, day)}
    tables = [
        _table(*key, by_table[key], counts.get(key), ledger.get(key, Wins()))
        for key in sorted({*by_table, *ledger, *counts})
    ]
    currencies = sorted({table["currency"] for table in tables})
    return Figures(
        [_total(each, [t for t in tables if t["currency"] == each]) for each in currencies],
        [row_of(TABLES, table) for table in tables],
        [_dealer(*key, sums) for key, sums in sorted(by_dealer.items())],
    )


def _add_up_rounds(connection: Connection, day: date) -> tuple[_Sums, _Sums]:
    by_table: _Sums = defaultdict(Counter)
    by_dealer: _Sums = defaultdict(Counter)
    for row in streamed(connection, _PLAY, {"day": day}):
        by_table[name_of(row["stream"]), row["currency"]].update(_picked(row, _OF_PLAY))
        if row["dealer"] is not None:
            by_dealer[row["dealer"], row["currency"]].update(_picked(row, _OF_DEALERS))
    results = results_between(connection, day, day)
    for sums, expected in (
        (by_table, summed(results, "table")),
        (by_dealer, summed(results, "dealer")),
    ):
        for key in sums.keys() & expected.keys():
            sums[key]["theoretical_win"] = expected[key].theoretical_win
    return by_table, by_dealer


def _table(
    table: str, currency: str, play: Counter[str], count: Count | None, ledger: Wins
) -> dict[str, Any]:
    win = play["win"] + (count.untracked_win if count else 0)
    if win != ledger.day:
        raise ConflictError(
            f"Table {table} won {write_amount(win, currency)} by its rounds and count, but "
            f"{write_amount(ledger.day, currency)} by the ledger. Run pitbook verify."
        )
    row: dict[str, Any] = {"table": table, "currency": currency, **_picked(play, _OF_PLAY)}
    row |= {"win": win, "win_month_to_date": ledger.month, "win_year_to_date": ledger.year}
    if count is not None:
        row |= {name: getattr(count, name) for name in (*COUNT, "variance", "tracked")}
        row["hold"] = show_count(count)["hold"]
        row["count_flags"] = " ".join(sorted({flag.code for flag in count.flags})) or None
    return row


def _total(currency: str, tables: Sequence[Mapping[str, Any]]) -> Row:
    """Drop, counted win and hold are those of the tables whose count is whole."""
    total: dict[str, Any] = {name: sum(table[name] for table in tables) for name in _ADDED_UP}
    counted = [table for table in tables if table.get("counted_win") is not None]
    for name in ("drop", "counted_win", "variance"):
        known = [table[name] for table in counted if table[name] is not None]
        total[name] = sum(known) if known else None
    if total["drop"]:
        total["hold"] = round(float(Decimal(total["counted_win"]) / total["drop"]), _HOLD_DECIMALS)
    return row_of(TOTALS, total | {"currency": currency})


def _dealer(dealer: str, currency: str, sums: Counter[str]) -> Row:
    cost = {"underpaid": sums["paid_short"], "overpaid": sums["paid_over"]}
    who = {"dealer": dealer, "currency": currency}
    return row_of(DEALERS, {**who, **_picked(sums, _OF_DEALERS), **cost})


def _picked(values: Mapping[str, Any], names: Iterable[str]) -> dict[str, int]:
    return {name: values.get(name) or 0 for name in names}
