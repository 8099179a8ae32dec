"""Finding bets, and what is due on them."""

from datetime import date, datetime
from typing import Any, NamedTuple

from pitbook.log.book import Book
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.stored import read_sheet
from pitbook.views.rounds import describe_bet
from pitbook.views.wording import Wording
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import name_of

_BETS = """
    bets JOIN rounds
    ON rounds.stream = bets.stream AND rounds.round = bets.round AND rounds.day = bets.day
"""
_ORDER = "rounds.day, rounds.at, rounds.stream, rounds.seq, bets.position"


class Dues(NamedTuple):
    """In one currency, with both sums positive."""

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
) -> Page:
    where, values = _where(wanted, due)
    beyond, order = (
        ("<", _ORDER.replace(",", " DESC,") + " DESC") if newest_first else (">", _ORDER)
    )
    if cursor is not None:
        values |= dict(
            zip("abcde", read_cursor(cursor, tuple[date, datetime, str, int, int]), strict=True)
        )
        where += f" AND (rounds.day, rounds.at) {beyond}= (%(a)s, %(b)s)"
        where += f" AND ({_ORDER}) {beyond} (%(a)s, %(b)s, %(c)s, %(d)s, %(e)s)"
    query = f"""
        SELECT {_ORDER}, rounds.round, rounds.currency, rounds.sheet FROM {_BETS}
        WHERE {where} ORDER BY {order} LIMIT {limit + 1:d}
    """
    with book.connection() as connection:
        rows = connection.execute(query, values, prepare=False).fetchall()
    return page_of(rows, limit, key=lambda row: row[:5], show=lambda row: _describe(row, lang))


def dues(book: Book, wanted: RoundFilter) -> list[Dues]:
    where, values = _where(wanted, due=True)
    query = f"""
        SELECT rounds.currency,
            count(*) FILTER (WHERE bets.owed > bets.paid), sum(greatest(bets.owed - bets.paid, 0)),
            count(*) FILTER (WHERE bets.owed < bets.paid), sum(greatest(bets.paid - bets.owed, 0))
        FROM {_BETS} WHERE {where} GROUP BY 1 ORDER BY 1
    """
    with book.connection() as connection:
        return list(map(Dues._make, connection.execute(query, values, prepare=False)))


def _where(wanted: RoundFilter, due: bool | None) -> tuple[str, dict[str, Any]]:
    where, values = wanted.where()
    if wanted.player is not None:
        where += " AND bets.player = %(player)s"
    if due is not None:
        where += " AND bets.owed <> bets.paid" if due else " AND bets.owed = bets.paid"
    return where, values


def _describe(row: tuple[Any, ...], lang: str) -> dict[str, Any]:
    day, at, stream, _, position, round, currency, encoded = row
    sheet = read_sheet(encoded)
    return {
        "table": name_of(stream),
        "round": round,
        "day": day.isoformat(),
        "at": write_time(at),
        "status": sheet.status,
        "currency": currency,
        **describe_bet(sheet.bets[position], Wording(lang, currency)),
    }
