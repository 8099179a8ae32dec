"""The cash register: every exchange at every table and cage, as a list or a file."""

from collections.abc import Iterator
from typing import Any

import msgspec

from pitbook.days import Days
from pitbook.downloads import Download, kept_unless_failed
from pitbook.files.writing import (
    CSV_TYPE,
    XLSX_TYPE,
    Column,
    Sheet,
    Value,
    csv_form_of,
    write_csv,
    write_xlsx,
)
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, map_page
from pitbook.log.publishing import publish_event
from pitbook.players.answers import ExchangeAnswer
from pitbook.players.events import RegisterExported
from pitbook.players.exchanges import describe_exchange, exchanges_on, page_of_exchanges
from pitbook.players.settling import require_settled
from pitbook.words import ENGLISH

FILE_TYPES = {"csv": CSV_TYPE, "xlsx": XLSX_TYPE}
_COLUMNS = (
    Column("at", "time"),
    *map(Column, ("place", "player", "direction", "tender")),
    Column("amount", "number"),
    *map(Column, ("currency", "unidentified", "kind", "place_kind")),
    Column("day", "date"),
    *map(Column, ("event", "amendment")),
)


def list_exchanges(
    book: Book,
    days: Days,
    limit: int = 100,
    cursor: str | None = None,
    *,
    newest_first: bool = False,
) -> Page[ExchangeAnswer]:
    require_settled(book)
    with book.connection() as connection:
        page = page_of_exchanges(connection, days, limit, cursor, newest_first=newest_first)
    return map_page(page, describe_exchange)


def export(book: Book, by: str, days: Days, format: str, lang: str = ENGLISH) -> Download:
    """`json` has an exchange on each line. `lang` is that of the Excel that is to open a CSV."""
    require_settled(book)
    with kept_unless_failed() as out, book.snapshot() as connection:
        rows = _rows(book, connection, days)
        if format == "json":
            answers = map(describe_exchange, exchanges_on(connection, days))
            out.writelines(msgspec.json.encode(answer) + b"\n" for answer in answers)
        elif format == "xlsx":
            write_xlsx(out, [Sheet("cash_register", _COLUMNS, rows)])
        else:
            write_csv(out, _COLUMNS, rows, csv_form_of(lang))
    name = f"{days.file_stem('cash-register')}.{format}"
    publish_event(book, by, RegisterExported(name, days.first, days.last))
    return Download(name, FILE_TYPES.get(format, "application/jsonl"), out)


def _rows(book: Book, connection: Connection, days: Days) -> Iterator[list[Value]]:
    calendar = book.calendar
    for row in exchanges_on(connection, days):
        # A spreadsheet knows no time zones, so it is given the casino's wall clock.
        at = row.at.astimezone(calendar.on(row.day).zone)
        cells: dict[str, Any] = {**describe_exchange(row), "at": at}
        yield [cells[column.title] for column in _COLUMNS]
