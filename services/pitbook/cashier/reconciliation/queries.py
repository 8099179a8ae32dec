"""Reading reconciliations and their breaks."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import islice
from typing import NamedTuple

import msgspec

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.answers import (
    BookingAnswer,
    BreakAnswer,
    BreakResolution,
    ReconciliationAnswer,
    StatementRowAnswer,
    WholeReconciliation,
)
from pitbook.cashier.reconciliation.events import (
    BreakResolved,
    ReconciliationEnded,
    ReconciliationEvent,
    ReconciliationStarted,
)
from pitbook.cashier.reconciliation.model import (
    STREAM,
    Booking,
    FileAccount,
    Reconciliation,
    id_of,
    no_such_reconciliation,
    number_of,
)
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager, map_page
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_topics
from pitbook.log.rows import read_rows
from pitbook.web.problems import describe_faults
from pitbook_domain.errors import Fault
from pitbook_domain.matching import Break, StatementRow
from pitbook_domain.money import Unit
from pitbook_domain.round.view import write_time

_LATER = """
    SELECT min(later.number) FROM reconciliations AS later
    WHERE (later.day, later.source) = (this.day, this.source) AND later.number > this.number
      AND later.only_table IS NOT DISTINCT FROM this.only_table
"""
_SELECT = f"""
    SELECT number, day, only_table AS "table", source, status, started_by, started_at, upload,
           account, finished_at, outcome, booking,
           (SELECT count(*) FROM break_resolutions WHERE reconciliation = this.number) AS resolved,
           ({_LATER} AND later.status = 'done') AS superseded_by,
           ({_LATER} AND later.status = 'running') AS overtaken_by
    FROM reconciliations AS this
"""
_FILTERS = {"day": "day", "table": "only_table", "source": "source", "status": "status"}
_RESOLUTIONS = """
    SELECT number, reason, amendment, resolved_by, resolved_at FROM break_resolutions
    WHERE reconciliation = %s AND number = ANY(%s)
"""
_BY_NUMBER = Pager({"number": int})


class _Resolution(NamedTuple):
    number: int
    reason: str
    amendment: str | None
    resolved_by: str
    resolved_at: datetime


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


def get(book: Book, reconciliation_id: str) -> WholeReconciliation:
    with book.connection() as connection:
        found = require(connection, reconciliation_id)
        account = account_of(connection, found)
    faults = []
    if account.failure:
        error = account.failure.as_error()
        faults = [Fault(error.row, error.field, error.route_message)]
    reading = account.reading.answer() if account.reading else None
    return {**_show(found), "reading": reading, "errors": describe_faults(faults)}


def search(
    book: Book, limit: int, cursor: str | None, **wanted: object
) -> Page[ReconciliationAnswer]:
    """Newest first."""
    terms = {f"{_FILTERS[name]} = %s": value for name, value in wanted.items() if value is not None}
    query, values = f"{_SELECT} WHERE {' AND '.join(terms) or 'true'}", list(terms.values())
    with book.connection() as connection:
        page = _BY_NUMBER.read(
            connection, Reconciliation, query, values, limit, cursor, descending=True
        )
    return map_page(page, lambda row: _show(_decoded(row)))


def of_day(connection: Connection, day: date) -> list[ReconciliationAnswer]:
    return [_show(found) for found in _read(connection, "day = %s ORDER BY number", day)]


def account_of(connection: Connection, found: Reconciliation) -> FileAccount:
    for content in blobs.read_all(connection, filter(None, [found.account])).values():
        return msgspec.json.decode(content, type=FileAccount)
    return FileAccount()


def upload_digests(connection: Connection, reconciliation_id: str) -> list[str]:
    """The blobs to blank when an upload is redacted: the file, and what quotes it."""
    found = require(connection, reconciliation_id)
    accounts = (
        event.account
        for event in _events(connection, found)
        if isinstance(event, ReconciliationStarted | ReconciliationEnded) and event.account
    )
    return [found.upload.digest, *dict.fromkeys(accounts)]


def reason_digests(connection: Connection, reconciliation_id: str) -> list[str]:
    events = _events(connection, require(connection, reconciliation_id))
    return list(dict.fromkeys(e.reason for e in events if isinstance(e, BreakResolved)))


def list_breaks(
    book: Book,
    reconciliation_id: str,
    limit: int,
    cursor: str | None,
    kind: str | None = None,
    resolved: bool | None = None,
) -> Page[BreakAnswer]:
    (after,) = _BY_NUMBER.key_in(cursor) if cursor else (0,)
    with book.snapshot() as connection:
        breaks = breaks_of(connection, reconciliation_id, kind, resolved, after)
        return _BY_NUMBER.cut(breaks, lambda one: (one["number"],), limit, None)


def breaks_of(
    connection: Connection,
    reconciliation_id: str,
    kind: str | None = None,
    resolved: bool | None = None,
    after: int = 0,
) -> Iterator[BreakAnswer]:
    """In order of number, a page in memory at a time."""
    found = require(connection, reconciliation_id)
    if found.outcome is None:
        return
    breaks = stored.read_breaks(connection, found.outcome, after)
    of_kind = (pair for pair in breaks if kind in (None, pair[1].kind))
    while batch := dict(islice(of_kind, stored.PAGE_ITEMS)):
        resolutions = _resolutions(connection, found, list(batch)) if found.resolved else {}
        for number, one in batch.items():
            if resolved in (None, number in resolutions):
                yield _show_break(number, one, resolutions.get(number))


def _events(connection: Connection, found: Reconciliation) -> list[ReconciliationEvent]:
    records = read_topics(connection, STREAM, [found.id])
    return [event for _, event in events_among(records, ReconciliationEvent)]


def _read(connection: Connection, where: str, *values: object) -> list[Reconciliation]:
    rows = read_rows(connection, Reconciliation, f"{_SELECT} WHERE {where}", values)
    return list(map(_decoded, rows))


def _decoded(row: Reconciliation) -> Reconciliation:
    """A row whose JSON columns are still plain dicts, with them as structs."""
    return msgspec.convert(vars(row), Reconciliation)


def _resolutions(
    connection: Connection, found: Reconciliation, numbers: Sequence[int]
) -> dict[int, BreakResolution]:
    rows = read_rows(connection, _Resolution, _RESOLUTIONS, (found.number, numbers))
    reasons = blobs.read_texts(connection, [row.reason for row in rows])
    return {
        row.number: {
            "reason": reasons.get(row.reason),
            "amendment": row.amendment,
            "by": row.resolved_by,
            "at": write_time(row.resolved_at),
        }
        for row in rows
    }


def _show(found: Reconciliation) -> ReconciliationAnswer:
    outcome = found.outcome
    return {
        "id": found.id,
        "status": found.status,
        "day": found.day.isoformat(),
        "table": found.table,
        "source": found.source,
        "started_by": found.started_by,
        "started_at": write_time(found.started_at),
        "finished_at": write_time(found.finished_at) if found.finished_at else None,
        "superseded_by": id_of(found.superseded_by) if found.superseded_by else None,
        "rows": outcome.rows if outcome else None,
        "matched": outcome.matched if outcome else None,
        "breaks": outcome.breaks if outcome else None,
        "unresolved": outcome.breaks - found.resolved if outcome else None,
        "kinds": outcome.kinds if outcome else {},
        "totals": msgspec.to_builtins(outcome.totals) if outcome else [],
        "booking": _show_booking(found.booking) if found.booking else None,
    }


def _show_booking(booking: Booking) -> BookingAnswer:
    return {
        "status": booking.status,
        "by": booking.by,
        "at": write_time(booking.at),
        "payouts": booking.payouts,
        "skipped": booking.skipped,
        "totals": [{"currency": c, "amount": a} for c, a in sorted(booking.amounts.items())],
    }


def _show_break(number: int, found: Break, resolution: BreakResolution | None) -> BreakAnswer:
    unit = found.unit
    return {
        "number": number,
        "kind": found.kind,
        "table": found.table,
        "round": found.round,
        "box": found.box,
        "player": found.player,
        "currency": found.currency,
        "expected": unit.write(found.expected),
        "stated": unit.write(found.stated),
        "difference": unit.write(found.difference),
        "rows": [row.row for row in found.rows],
        "statement": [_show_row(row, unit) for row in found.rows],
        "resolution": resolution,
    }


def _show_row(row: StatementRow, unit: Unit) -> StatementRowAnswer:
    return {
        "row": row.row,
        "table": row.table,
        "round": row.round,
        "amount": unit.write(row.amount),
        "currency": row.currency,
        "box": row.box,
        "player": row.player,
        "reference": row.reference,
    }
