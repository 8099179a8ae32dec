"""Finding bets, and what is due on them."""

from itertools import groupby
from typing import NamedTuple

from pitbook.cashier.payouts.answers import PayableBet
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, map_page
from pitbook.rounds.bets import BetRow, page_of_bets, sheets_of, sum_dues
from pitbook.rounds.queries import RoundFilter
from pitbook.views.rounds import describe_bet
from pitbook.views.wording import Wording
from pitbook_domain.currencies import DECIMALS
from pitbook_domain.money import Money, Unit
from pitbook_domain.round.view import Sheet, write_time
from pitbook_domain.streams import name_of


class DueTotal(NamedTuple):
    """In one currency, at the widest scale of its tables, with both sums positive."""

    currency: str
    underpaid_bets: int
    underpaid: Money
    overpaid_bets: int
    overpaid: Money


class Dues(NamedTuple):
    """A `DueTotal` in minor units: the currency's own, unless a table has finer ones."""

    currency: str
    underpaid_bets: int
    underpaid: int
    overpaid_bets: int
    overpaid: int


def find_bets(
    book: Book,
    wanted: RoundFilter,
    due: bool | None = None,
    limit: int = 100,
    cursor: str | None = None,
    *,
    newest_first: bool = False,
    lang: str = "en",
) -> Page[PayableBet]:
    with book.snapshot() as connection:
        page = page_of_bets(connection, wanted, due, limit, cursor, newest_first=newest_first)
        sheets = sheets_of(connection, page["items"])
    return map_page(page, lambda row: _describe(row, sheets[row.stream, row.round], lang))


def due_totals(book: Book, wanted: RoundFilter) -> list[DueTotal]:
    with book.connection() as connection:
        rows = sum_dues(connection, wanted)
    totals = []
    for code, scales in groupby(rows, key=lambda row: row.currency):
        zero = Money(0, Unit(code, 0))
        total = DueTotal(code, 0, zero, 0, zero)
        for row in scales:
            unit = Unit(code, row.decimals)
            total = DueTotal(
                code,
                total.underpaid_bets + row.underpaid_bets,
                total.underpaid + Money(row.underpaid, unit),
                total.overpaid_bets + row.overpaid_bets,
                total.overpaid + Money(row.overpaid, unit),
            )
        totals.append(total)
    return totals


def rounds_due(connection: Connection, player: str, currency: str) -> dict[str, list[str]]:
    """By table: the rounds in which a bet of the player's is underpaid or overpaid."""
    wanted, cursor = RoundFilter(player=player, currency=currency), None
    rounds: dict[str, list[str]] = {}
    while True:
        page = page_of_bets(connection, wanted, True, 1000, cursor, newest_first=False)
        for bet in page["items"]:
            rounds.setdefault(name_of(bet.stream), []).append(bet.round)
        if not (cursor := page["next"]):
            return rounds


def dues(book: Book, wanted: RoundFilter) -> list[Dues]:
    """Offered to programs. Its sums do not say their scale, as those of `due_totals` do."""
    return [
        Dues(code, underpaid_bets, _minor(underpaid), overpaid_bets, _minor(overpaid))
        for code, underpaid_bets, underpaid, overpaid_bets, overpaid in due_totals(book, wanted)
    ]


def _minor(money: Money) -> int:
    return money.at(max(money.unit.decimals, DECIMALS.get(money.unit.code, 0))).minor


def _describe(row: BetRow, sheet: Sheet, lang: str) -> PayableBet:
    unit = Unit(row.currency, row.decimals)
    return {
        "table": name_of(row.stream),
        "round": row.round,
        "day": row.day.isoformat(),
        "at": write_time(row.at),
        "status": sheet.status,
        **describe_bet(sheet.bets[row.position], Wording(lang, unit)),
    }
