"""What staff did, read from the trail that every use case writes to."""

from datetime import datetime
from typing import Any

from pitbook.access.trail import TRAIL
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.records import Record
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.round.view import write_time

_FILTERS = {
    "action": "type = %(action)s",
    "user": "sender = %(user)s",
    "since": "recorded_at >= %(since)s",
    "until": "recorded_at < %(until)s",
}
# Hops from one type to the next along the index, rather than reading the whole trail.
_ACTIONS = """
    WITH RECURSIVE actions (type) AS (
        SELECT '' COLLATE "C" UNION ALL SELECT (
            SELECT min(type) FROM events
            WHERE stream = %s AND topic IS NULL AND type > actions.type
        ) FROM actions WHERE type IS NOT NULL
    ) SELECT type FROM actions WHERE type <> ''
"""


def find_entries(
    book: Book,
    limit: int = 100,
    cursor: str | None = None,
    order: str = "newest",
    **wanted: str | datetime | None,
) -> Page:
    """`wanted` has the names in `_FILTERS`."""
    values: dict[str, object] = {name: v for name, v in wanted.items() if v is not None}
    where = ["stream = %(trail)s AND topic IS NULL", *(_FILTERS[name] for name in values)]
    beyond, direction = ("<", "DESC") if order == "newest" else (">", "ASC")
    if cursor is not None:
        (values["seq"],) = read_cursor(cursor, tuple[int])
        where.append(f"seq {beyond} %(seq)s")
    query = f"""
        SELECT {", ".join(Record._fields)} FROM events WHERE {" AND ".join(where)}
        ORDER BY seq {direction} LIMIT {limit + 1:d}
    """
    with book.connection() as connection:
        records = list(map(Record._make, connection.execute(query, values | {"trail": TRAIL})))
        page = page_of(records, limit, key=lambda record: (record.seq,), show=_describe)
        _add_reasons(connection, page["items"])
    return page


def known_actions(book: Book) -> list[str]:
    with book.connection() as connection:
        return [action for (action,) in connection.execute(_ACTIONS, (TRAIL,))]


def _describe(record: Record) -> dict[str, Any]:
    details = {name: v for name, v in fields_of(record).items() if name not in ("type", "v")}
    return {
        "seq": record.seq,
        "at": write_time(record.recorded_at),
        "user": record.sender,
        "action": record.type,
        "details": details,
    }


def _add_reasons(connection: Connection, entries: list[dict[str, Any]]) -> None:
    given = [entry["details"] for entry in entries if entry["details"].get("reason_digest")]
    texts = read_texts(connection, [details["reason_digest"] for details in given])
    for details in given:
        details["reason"] = texts.get(details["reason_digest"])
