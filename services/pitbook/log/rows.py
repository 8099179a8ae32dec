"""Rows with names. A row's class is a `NamedTuple` or a dataclass, filled by column name."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar
from uuid import uuid4

from psycopg.rows import class_row

from pitbook.log.database import Connection

Row = TypeVar("Row")
Values = Mapping[str, object] | Sequence[object]

_ROWS_A_FETCH = 2000


def columns(row: type) -> str:
    """The row's fields, as the list that follows SELECT."""
    return ", ".join(f'"{name}"' for name in vars(row)["__match_args__"])


def read_rows(connection: Connection, row: type[Row], query: str, values: Values = ()) -> list[Row]:
    with connection.cursor(row_factory=class_row(row)) as cursor:
        return cursor.execute(query, values).fetchall()


def read_row(connection: Connection, row: type[Row], query: str, values: Values = ()) -> Row | None:
    with connection.cursor(row_factory=class_row(row)) as cursor:
        return cursor.execute(query, values).fetchone()


def stream_rows(
    connection: Connection, row: type[Row], query: str, values: Values = ()
) -> Iterator[Row]:
    """For more rows than memory should hold. It needs a transaction."""
    with connection.cursor(f"rows_{uuid4().hex}", row_factory=class_row(row)) as cursor:
        cursor.itersize = _ROWS_A_FETCH
        yield from cursor.execute(query, values)
