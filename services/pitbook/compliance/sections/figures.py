"""Each table's, dealer's and currency's figures: added up from the rounds, tied to the ledger."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple, TypeVar

from pitbook.cashier.counts.queries import counts_of_day
from pitbook.compliance.document.section import Row
from pitbook.errors import ConflictError
from pitbook.ledger.of_day import TableWins, table_wins
from pitbook.log.database import Connection
from pitbook.odds.queries import Result, results_between
from pitbook.rounds.of_day import DealerPlay, DealersError, dealers_errors, play_by_dealer
from pitbook_domain.counts.sheet import Count
from pitbook_domain.money import Money, Unit
from pitbook_domain.odds.wagers import Expectation
from pitbook_domain.streams import name_of

PLAY = ("staked", "owed", "paid", "win", "underpaid", "overpaid", "voided", "in_play")
COUNT = ("opener", "fills", "credits", "drop", "closer", "counted_win")
_TO_DATE = ("win_month_to_date", "win_year_to_date")
_HOLD_DECIMALS = 6

_Item = TypeVar("_Item")


class Figures(NamedTuple):
    totals: list[Row]
    tables: list[Row]
    dealers: list[Row]
    # The tables whose theoretical win leaves some bets out.
    not_modelled: list[str]


def figures_of(connection: Connection, day: date) -> Figures:
    played, results = play_by_dealer(connection, day), results_between(connection, day, day)
    play = grouped(played, lambda each: (name_of(each.stream), _unit_of(each)))
    expected = grouped(results, lambda each: (each.table, each.unit))
    ledger = {(name_of(each.stream), _unit_of(each)): each for each in table_wins(connection, day)}
    counts = {(each.table, each.unit): each for each in counts_of_day(connection, day)}
    tables = [
        _table(key, play[key], expected[key], counts.get(key), ledger.get(key))
        for key in sorted({*play, *ledger, *counts})
    ]
    by_currency = grouped(tables, lambda table: (table["currency"],))
    dealt = grouped(played, lambda each: (each.dealer, each.currency))
    expected = grouped(results, lambda each: (each.dealer, each.currency))
    errors = grouped(dealers_errors(connection, day), lambda each: (each.dealer, each.currency))
    return Figures(
        [_total(own) for own in by_currency.values()],
        tables,
        [_dealer(own, expected[k], errors[k]) for k, own in dealt.items() if k[0] is not None],
        sorted({each.table for each in results if each.expectation.not_modelled(each.currency)}),
    )


def _table(
    key: tuple[str, Unit],
    play: Sequence[DealerPlay],
    results: Sequence[Result],
    count: Count | None,
    ledger: TableWins | None,
) -> Row:
    table, unit = key

    def money(minor: int | None) -> Money | None:
        return None if minor is None else Money(minor, unit)

    row = {"table": table, "currency": unit.code, **_added_up(play, results, unit, PLAY)}
    row["win"] += money(count.untracked_win if count else 0)
    day, month, year = (ledger.day, ledger.month, ledger.year) if ledger else (0, 0, 0)
    if row["win"] != money(day):
        raise ConflictError(
            f"Table {table} won {row['win']} by its rounds and count, but "
            f"{money(day)} by the ledger. Run pitbook verify."
        )
    row |= {"win_month_to_date": money(month), "win_year_to_date": money(year)}
    if count is not None:
        row |= {name: money(getattr(count, name)) for name in (*COUNT, "variance")}
        flags = " ".join(sorted({flag.code for flag in count.flags}))
        row |= {"tracked": count.tracked, "hold": hold_of(row), "count_flags": flags or None}
    return row


def _total(tables: Sequence[Row]) -> Row:
    """Drop, counted win and hold are those of the tables whose count is whole."""
    zero = Money(0, max(table["win"].unit for table in tables))
    total = {"currency": zero.unit.code, "rounds": sum(table["rounds"] for table in tables)}
    for name in (*PLAY, "theoretical_win", *_TO_DATE):
        total[name] = sum((table[name] for table in tables), zero)
    counted = [table for table in tables if table.get("counted_win") is not None]
    for name in ("drop", "counted_win", "variance"):
        known = [table[name] for table in counted if table[name] is not None]
        total[name] = sum(known, zero) if known else None
    return total | {"hold": hold_of(total)}


def _dealer(
    play: Sequence[DealerPlay], results: Sequence[Result], errors: Sequence[DealersError]
) -> Row:
    widest = max(map(_unit_of, play))
    row = _added_up(play, results, widest, ("staked", "win"))
    dues, zero = [due for error in errors for due in error.dues], Money(0, widest)
    row["underpaid"] = sum((due for due in dues if due.minor > 0), zero)
    row["overpaid"] = zero - sum((due for due in dues if due.minor < 0), zero)
    return row | {"dealer": play[0].dealer, "currency": widest.code, "errors": len(errors)}


def _added_up(
    play: Sequence[DealerPlay], results: Sequence[Result], unit: Unit, names: Iterable[str]
) -> Row:
    zero = Money(0, unit)
    row: Row = {
        name: sum((Money(getattr(each, name) or 0, _unit_of(each)) for each in play), zero)
        for name in names
    }
    row["rounds"] = sum(each.rounds for each in play)
    row["theoretical_win"] = row["remedies"] = zero
    for same in grouped(results, lambda each: (each.unit,)).values():
        expected = sum((each.expectation for each in same), Expectation())
        row["theoretical_win"] += Money(expected.theoretical_win, same[0].unit)
        row["remedies"] += Money(expected.remedies, same[0].unit)
    return row


def hold_of(row: Row) -> float | None:
    if row["counted_win"] is None or not row["drop"]:
        return None
    return round(float(row["counted_win"].decimal / row["drop"].decimal), _HOLD_DECIMALS)


def _unit_of(row: DealerPlay | TableWins) -> Unit:
    return Unit(row.currency, row.decimals)


def grouped(
    items: Iterable[_Item], key: Callable[[_Item], tuple[object, ...]]
) -> defaultdict[tuple[Any, ...], list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
