"""Reading tables' counts."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

import msgspec

from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager
from pitbook.views.answers import TableCount
from pitbook.views.counts import show_count
from pitbook_domain.counts.sheet import Count
from pitbook_domain.counts.slips import across_tables
from pitbook_domain.streams import table_stream

_read_count = msgspec.json.Decoder(Count).decode
# How far around a count the other tables' slips are looked at.
_SLIP_DAYS = timedelta(days=31)
_BY_DAY = Pager({"day": date, "stream": str})


class _Row(NamedTuple):
    sheet: bytes


def counts_between(
    connection: Connection, first_day: date, last_day: date, table: str | None = None
) -> list[Count]:
    """By table and day. Both days are included."""
    return _with_shared_pads(connection, stored_counts(connection, first_day, last_day, table))


def stored_counts(
    connection: Connection, first_day: date, last_day: date, table: str | None = None
) -> list[Count]:
    """As each table was counted by itself: its slips are set against no other table's."""
    where, values = _where(first_day, last_day, table)
    found = connection.execute(
        f"SELECT sheet FROM counts WHERE {where} ORDER BY stream, day", values
    )
    return [_read_count(sheet) for (sheet,) in found]


def counts_of_day(connection: Connection, day: date) -> list[Count]:
    return counts_between(connection, day, day)


def last_counts_before(connection: Connection, day: date, tables: Iterable[str]) -> list[Count]:
    """Of each of these tables that has one."""
    query = """
        SELECT sheet FROM unnest(%s::text[]) AS wanted, LATERAL (
            SELECT sheet FROM counts WHERE stream = wanted AND day < %s ORDER BY day DESC LIMIT 1
        ) AS last
    """
    found = connection.execute(query, (list(map(table_stream, tables)), day))
    return [_read_count(sheet) for (sheet,) in found]


def find_counts(
    book: Book,
    day: date | None = None,
    table: str | None = None,
    limit: int = 100,
    cursor: str | None = None,
    lang: str = "en",
) -> Page[TableCount]:
    where, values = _where(day or date.min, day or date.max, table)
    with book.connection() as connection:
        query = f"SELECT * FROM counts WHERE {where}"
        page = _BY_DAY.read(connection, _Row, query, values, limit, cursor)
        counts = _with_shared_pads(connection, [_read_count(row.sheet) for row in page["items"]])
    return {"items": [show_count(count, lang) for count in counts], "next": page["next"]}


def _with_shared_pads(connection: Connection, counts: list[Count]) -> list[Count]:
    if not (days := [count.day for count in counts if count.slips or count.flags]):
        return counts
    around = stored_counts(connection, min(days) - _SLIP_DAYS, max(days) + _SLIP_DAYS)
    return across_tables(counts, around)


def _where(first_day: date, last_day: date, table: str | None) -> tuple[str, list[object]]:
    if table is None:
        return "day BETWEEN %s AND %s", [first_day, last_day]
    return "day BETWEEN %s AND %s AND stream = %s", [first_day, last_day, table_stream(table)]
