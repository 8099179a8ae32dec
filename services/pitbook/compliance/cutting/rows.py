"""Turning what the book holds into a report's rows."""

import secrets
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import Any

from pitbook.compliance.document.report import write_moment
from pitbook.compliance.document.sections import Row, Section
from pitbook.log.database import Connection
from pitbook_domain.money import write_amount

_ROWS_FETCHED = 2000


def row_of(section: Section, values: Mapping[str, Any]) -> Row:
    """The section's columns among `values`. An integer amount is in the currency's minor units."""
    row = {}
    for name, kind in section.columns.items():
        value = values.get(name)
        if kind == "amount" and isinstance(value, int):
            value = write_amount(value, values["currency"])
        elif kind == "moment" and value is not None:
            value = write_moment(datetime.fromisoformat(value) if isinstance(value, str) else value)
        elif isinstance(value, date):
            value = value.isoformat()
        row[name] = value
    return row


def streamed(
    connection: Connection, query: str, values: Mapping[str, object]
) -> Iterator[dict[str, Any]]:
    """A query's rows by column name, fetched a bounded number at a time."""
    with connection.cursor(f"report_{secrets.token_hex(4)}") as cursor:
        cursor.itersize = _ROWS_FETCHED
        cursor.execute(query, values)
        names = [column.name for column in cursor.description or ()]
        for found in cursor:
            yield dict(zip(names, found, strict=True))
