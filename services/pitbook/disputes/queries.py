"""Reading disputes. Text that has been redacted is None."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from psycopg.rows import dict_row

from pitbook.amendments import queries as amendments
from pitbook.errors import NotFoundError
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.web.paging import MAX_LIMIT, Page, page_of, read_cursor
from pitbook_domain.errors import quoted
from pitbook_domain.money import minor, write_amount
from pitbook_domain.round.view import Json, write_time

_STATUSES = {None: "true", "open": "outcome IS NULL", "resolved": "outcome IS NOT NULL"}


def show(book: Book, dispute_id: str) -> Json:
    """A dispute with its notes, the amendments that name it, and what they cost."""
    with book.snapshot() as connection:
        rows = _read(connection, "id = %s", [dispute_id])
        if not rows:
            raise no_such_dispute(dispute_id)
        (dispute,) = _with_texts(connection, rows)
        named = amendments.search(book, dispute=dispute_id, limit=MAX_LIMIT)["items"]
    cost = sum(
        minor(each["difference"])
        for each in named
        if each["status"] == "approved"
        and each["difference"]
        and each["currency"] == dispute["currency"]
    )
    return dispute | {"amendments": named, "cost": write_amount(cost, dispute["currency"])}


def search(
    book: Book,
    *,
    status: str | None = None,
    table: str | None = None,
    round: str | None = None,
    player: str | None = None,
    day: date | None = None,
    order: str = "oldest",
    limit: int = 100,
    cursor: str | None = None,
) -> Page:
    wanted = {'"table" =': table, "round =": round, "player =": player, "day =": day}
    given: dict[str, object] = {test: v for test, v in wanted.items() if v is not None}
    beyond, direction = ("<", "DESC") if order == "newest" else (">", "ASC")
    if cursor is not None:
        (given[f"seq {beyond}"],) = read_cursor(cursor, tuple[int])
    where = " AND ".join([_STATUSES[status], *(f"{test} %s" for test in given)])
    with book.snapshot() as connection:
        ordered = f"{where} ORDER BY seq {direction} LIMIT %s"
        rows = _read(connection, ordered, [*given.values(), limit + 1])
        page = page_of(rows, limit, key=lambda row: (row["seq"],), show=lambda row: row)
        return {"items": _with_texts(connection, page["items"]), "next": page["next"]}


def of_day(connection: Connection, day: date) -> list[Json]:
    """Those about a gaming day's play, or opened during it, without any of their free text."""
    rows = _read(connection, "day = %s OR opened_day = %s ORDER BY seq", [day, day])
    return [_describe(row) for row in rows]


def count_open(connection: Connection) -> int:
    query = "SELECT count(*) FROM disputes WHERE outcome IS NULL"
    return int(connection.execute(query).fetchall()[0][0])


def no_such_dispute(dispute_id: str) -> NotFoundError:
    return NotFoundError(f"The book has no dispute {quoted(dispute_id)}.", "dispute")


def _read(connection: Connection, where: str, values: Sequence[object]) -> list[dict[str, Any]]:
    with connection.cursor(row_factory=dict_row) as cursor:
        return cursor.execute(f"SELECT * FROM disputes WHERE {where}", values).fetchall()


def _describe(row: dict[str, Any]) -> Json:
    shown = {"id": row["id"], "status": "resolved" if row["outcome"] else "open"}
    for name, value in row.items():
        if isinstance(value, date):
            shown[name] = write_time(value) if isinstance(value, datetime) else value.isoformat()
        elif name not in ("stream", "seq"):
            shown[name] = value
    return shown


def _with_texts(connection: Connection, rows: Sequence[dict[str, Any]]) -> list[Json]:
    notes = connection.execute(
        """
        SELECT dispute, digest, written_by, written_at FROM dispute_notes
        WHERE dispute = ANY(%s) ORDER BY seq
        """,
        ([row["id"] for row in rows],),
    ).fetchall()
    digests = [row[name] for row in rows for name in ("claim_digest", "reason_digest")]
    texts = read_texts(connection, [*filter(None, digests), *(note[1] for note in notes)])
    disputes: dict[str, Json] = {
        row["id"]: _describe(row)
        | {
            "claim": texts.get(row["claim_digest"]),
            "reason": texts.get(row["reason_digest"]),
            "notes": [],
        }
        for row in rows
    }
    for dispute, digest, by, at in notes:
        note = {"text": texts.get(digest), "digest": digest, "by": by, "at": write_time(at)}
        disputes[dispute]["notes"].append(note)
    return list(disputes.values())
