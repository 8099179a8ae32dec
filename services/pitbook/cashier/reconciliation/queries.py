"""Reading reconciliations and their breaks."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice
from typing import Any

import msgspec

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.model import (
    STREAM,
    Account,
    Reconciliation,
    id_of,
    no_such_reconciliation,
    number_of,
)
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import read_topics
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.matching import Break
from pitbook_domain.money import write_amount
from pitbook_domain.round.view import write_time

Json = dict[str, Any]

_LATER = """
    SELECT min(later.number) FROM reconciliations AS later
    WHERE (later.day, later.source) = (this.day, this.source) AND later.number > this.number
      AND later.only_table IS NOT DISTINCT FROM this.only_table
"""
_SELECT = f"""
    SELECT number, day, only_table, source, status, started_by, started_at, upload, account,
           finished_at, outcome, booking,
           (SELECT count(*) FROM break_resolutions WHERE reconciliation = this.number),
           ({_LATER} AND later.status = 'done'), ({_LATER} AND later.status = 'running')
    FROM reconciliations AS this
"""
_FILTERS = {"day": "day", "table": "only_table", "source": "source", "status": "status"}
_RESOLUTIONS = """
    SELECT number, reason, amendment, resolved_by, resolved_at FROM break_resolutions
    WHERE reconciliation = %s AND number = ANY(%s)
"""


def require(connection: Connection, reconciliation_id: str) -> Reconciliation:
    for found in _read(connection, "number = %s", number_of(reconciliation_id)):
        return found
    raise no_such_reconciliation(reconciliation_id)


def last_number(connection: Connection) -> int:
    found = connection.execute("SELECT coalesce(max(number), 0) FROM reconciliations")
    return int(found.fetchall()[0][0])


def waiting(connection: Connection) -> list[Reconciliation]:
    """Those with work left for a worker, oldest first."""
    return _read(connection, "status = 'running' OR booking->>'status' = 'running' ORDER BY number")


def get(book: Book, reconciliation_id: str) -> Json:
    with book.connection() as connection:
        found = require(connection, reconciliation_id)
        account = account_of(connection, found)
    errors = []
    if account.failure:
        error = account.failure.as_error()
        errors = [{"row": error.row, "field": error.field, "message": error.route_message}]
    return _show(found) | {"reading": msgspec.to_builtins(account.reading), "errors": errors}


def search(book: Book, limit: int, cursor: str | None, **wanted: object) -> Page:
    """Newest first."""
    terms = {f"{_FILTERS[name]} = %s": value for name, value in wanted.items() if value is not None}
    if cursor:
        terms["number < %s"] = read_cursor(cursor, tuple[int])[0]
    where = f"{' AND '.join(terms) or 'true'} ORDER BY number DESC LIMIT %s"
    with book.connection() as connection:
        found = _read(connection, where, *terms.values(), limit + 1)
    return page_of(found, limit, lambda one: (one.number,), _show)


def of_day(connection: Connection, day: date) -> list[Json]:
    return [_show(found) for found in _read(connection, "day = %s ORDER BY number", day)]


def account_of(connection: Connection, found: Reconciliation) -> Account:
    for content in blobs.read_all(connection, filter(None, [found.account])).values():
        return msgspec.json.decode(content, type=Account)
    return Account()


def upload_digests(connection: Connection, reconciliation_id: str) -> list[str]:
    """The blobs to blank when an upload is redacted: the file, and what quotes it."""
    upload = require(connection, reconciliation_id).upload.digest
    accounts = _named(connection, reconciliation_id, "account")
    return [upload, *accounts]


def reason_digests(connection: Connection, reconciliation_id: str) -> list[str]:
    return _named(connection, require(connection, reconciliation_id).id, "reason")


def list_breaks(
    book: Book,
    reconciliation_id: str,
    limit: int,
    cursor: str | None,
    kind: str | None = None,
    resolved: bool | None = None,
) -> Page:
    after = read_cursor(cursor, tuple[int])[0] if cursor else 0
    with book.snapshot() as connection:
        breaks = breaks_of(connection, reconciliation_id, kind, resolved, after)
        found = list(islice(breaks, limit + 1))
    return page_of(found, limit, lambda one: (one["number"],), lambda one: one)


def breaks_of(
    connection: Connection,
    reconciliation_id: str,
    kind: str | None = None,
    resolved: bool | None = None,
    after: int = 0,
) -> Iterator[Json]:
    """In order of number, a page in memory at a time."""
    found = require(connection, reconciliation_id)
    if found.outcome is None:
        return
    breaks = stored.read_breaks(connection, found.outcome.break_pages, after)
    of_kind = (pair for pair in breaks if kind in (None, pair[1].kind))
    while batch := dict(islice(of_kind, stored.PAGE_ITEMS)):
        resolutions = _resolutions(connection, found, list(batch)) if found.resolved else {}
        for number, one in batch.items():
            if resolved in (None, number in resolutions):
                yield _show_break(number, one) | {"resolution": resolutions.get(number)}


def _named(connection: Connection, reconciliation_id: str, field: str) -> list[str]:
    records = read_topics(connection, STREAM, [reconciliation_id])
    return list(dict.fromkeys(filter(None, (fields_of(record).get(field) for record in records))))


def _read(connection: Connection, where: str, *values: object) -> list[Reconciliation]:
    rows = connection.execute(f"{_SELECT} WHERE {where}", values)
    named = [dict(zip(Reconciliation.__struct_fields__, row, strict=True)) for row in rows]
    return msgspec.convert(named, list[Reconciliation])


def _resolutions(
    connection: Connection, found: Reconciliation, numbers: Sequence[int]
) -> dict[int, Json]:
    rows = connection.execute(_RESOLUTIONS, (found.number, numbers)).fetchall()
    reasons = blobs.read_texts(connection, [row[1] for row in rows])
    return {
        number: {
            "reason": reasons.get(reason),
            "amendment": amendment,
            "by": by,
            "at": write_time(at),
        }
        for number, reason, amendment, by, at in rows
    }


def _show(found: Reconciliation) -> Json:
    outcome, booking = found.outcome, found.booking
    return {
        "id": found.id,
        "status": found.status,
        "day": found.day.isoformat(),
        "table": found.table,
        "source": found.source,
        "started_by": found.started_by,
        "started_at": write_time(found.started_at),
        "finished_at": found.finished_at and write_time(found.finished_at),
        "superseded_by": found.superseded_by and id_of(found.superseded_by),
        "rows": outcome and outcome.rows,
        "matched": outcome and outcome.matched,
        "breaks": outcome and outcome.breaks,
        "unresolved": outcome and outcome.breaks - found.resolved,
        "kinds": outcome.kinds if outcome else {},
        "totals": msgspec.to_builtins(outcome.totals) if outcome else [],
        "booking": booking
        and {
            "status": booking.status,
            "by": booking.by,
            "at": write_time(booking.at),
            "payouts": booking.payouts,
            "skipped": booking.skipped,
            "totals": [{"currency": c, "amount": a} for c, a in sorted(booking.amounts.items())],
        },
    }


def _show_break(number: int, found: Break) -> Json:
    return {
        "number": number,
        "kind": found.kind,
        "table": found.table,
        "round": found.round,
        "box": found.box,
        "player": found.player,
        "currency": found.currency,
        "expected": write_amount(found.expected, found.currency),
        "stated": write_amount(found.stated, found.currency),
        "difference": write_amount(found.difference, found.currency),
        "rows": [row.row for row in found.rows],
        "statement": [
            msgspec.structs.asdict(row) | {"amount": write_amount(row.amount, row.currency)}
            for row in found.rows
        ],
    }
