"""Reading reconciliations and their breaks."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import islice
from typing import NamedTuple

import msgspec

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.answers import (
    BreakAnswer,
    BreakResolution,
    ReconciliationAnswer,
    WholeReconciliation,
)
from pitbook.cashier.reconciliation.events import (
    BreakResolved,
    ReconciliationEnded,
    ReconciliationEvent,
    ReconciliationStarted,
)
from pitbook.cashier.reconciliation.model import (
    LONGEST_WINDOW,
    STREAM,
    FileAccount,
    Reconciliation,
    id_of,
    no_such_reconciliation,
    number_of,
)
from pitbook.cashier.reconciliation.showing import show, show_break
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager, map_page
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_topics
from pitbook.log.rows import read_rows
from pitbook.rounds.to_match import dues_in
from pitbook.web.problems import describe_faults
from pitbook_domain.errors import Fault
from pitbook_domain.matching import Break
from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.round.view import write_time

_SAME_SCOPE = """
    ({0}.day, {0}.source) = ({1}.day, {1}.source)
    AND ({0}.only_table, {0}.brand, {0}.since, {0}.until)
        IS NOT DISTINCT FROM ({1}.only_table, {1}.brand, {1}.since, {1}.until)
"""
_LATER = f"""
    SELECT min(later.number) FROM reconciliations AS later
    WHERE later.number > this.number AND {_SAME_SCOPE.format("later", "this")}
"""
# A break stays cleared while the statement that took it up is neither superseded nor reversed.
_CLEARED = f"""
    cleared_breaks AS cleared JOIN reconciliations AS clearer
    ON clearer.number = cleared.cleared_by AND clearer.booking->'reversal' IS NULL AND NOT EXISTS (
        SELECT FROM reconciliations AS later WHERE later.number > clearer.number
        AND later.status = 'done' AND {_SAME_SCOPE.format("later", "clearer")}
    )
"""
_SELECT = f"""
    SELECT number, day, only_table AS "table", source, status, started_by, started_at, upload,
           account, finished_at, outcome, booking, since, until, last_day, brand,
           (SELECT count(*) FROM break_resolutions WHERE reconciliation = this.number) AS resolved,
           (
               SELECT count(DISTINCT cleared.number) FROM {_CLEARED}
               WHERE cleared.reconciliation = this.number AND NOT EXISTS (
                   SELECT FROM break_resolutions
                   WHERE (reconciliation, number) = (cleared.reconciliation, cleared.number)
               )
           ) AS cleared,
           ({_LATER} AND later.status = 'done') AS superseded_by,
           ({_LATER} AND later.status = 'running') AS overtaken_by
    FROM reconciliations AS this
"""
_FILTERS = {
    "day": "%s BETWEEN day AND coalesce(last_day, day)",
    "table": "only_table = %s",
    "brand": "brand = %s",
    "source": "source = %s",
    "status": "status = %s",
}
_IN_DAYS = """
    day BETWEEN %s AND %s AND coalesce(last_day, day) >= %s
    AND coalesce(only_table = %s, true) AND coalesce(brand = %s, true) ORDER BY number
"""
_RESOLUTIONS = """
    SELECT number, reason, amendment, resolved_by, resolved_at, carried_from
    FROM break_resolutions WHERE reconciliation = %s AND number BETWEEN %s AND %s ORDER BY number
"""
_CLEARERS = f"""
    SELECT cleared.number, max(cleared.cleared_by) FROM {_CLEARED}
    WHERE cleared.reconciliation = %s AND cleared.number = ANY(%s) GROUP BY 1
"""
_BY_NUMBER = Pager({"number": int})


class Resolution(NamedTuple):
    number: int
    # The digest of its text.
    reason: str
    amendment: str | None
    resolved_by: str
    resolved_at: datetime
    carried_from: int | None


def require(connection: Connection, reconciliation_id: str) -> Reconciliation:
    for found in _read(connection, "number = %s", number_of(reconciliation_id)):
        return found
    raise no_such_reconciliation(reconciliation_id)


def last_number(connection: Connection) -> int:
    found = connection.execute("SELECT coalesce(max(number), 0) FROM reconciliations")
    return int(found.fetchall()[0][0])


def waiting(connection: Connection) -> list[Reconciliation]:
    """Those with work left for a worker, oldest first."""
    is_waiting = "status = 'running' OR booking->>'status' IN ('running', 'reversing')"
    return _read(connection, f"{is_waiting} ORDER BY number")


def in_days(connection: Connection, first_day: date, last_day: date) -> list[Reconciliation]:
    """Those whose scope touches these gaming days, oldest first."""
    return near(connection, Coverage(first_day, last_day))


def near(
    connection: Connection, coverage: Coverage, margin: timedelta = timedelta()
) -> list[Reconciliation]:
    """Those of about its days whose table and brand let them share bets with it, oldest first."""
    first, last = coverage.first_day - margin, coverage.last_day + margin
    earliest = first - LONGEST_WINDOW - timedelta(days=1)
    return _read(connection, _IN_DAYS, earliest, last, first, coverage.table, coverage.brand)


def of_scope(connection: Connection, source: str, coverage: Coverage) -> list[Reconciliation]:
    """A source's uploads for this very scope, oldest first."""
    return [e for e in near(connection, coverage) if (e.source, e.coverage) == (source, coverage)]


def open_breaks(connection: Connection, first_day: date, last_day: date) -> dict[str, int]:
    """How many breaks are still open in each current reconciliation that has any."""
    counts = {
        found.id: sum(each["open"] for each in breaks_of(connection, found.id, resolved=False))
        for found in in_days(connection, first_day, last_day)
        if found.outcome and found.outcome.breaks and not found.superseded_by
    }
    return {name: count for name, count in counts.items() if count}


def get(book: Book, reconciliation_id: str) -> WholeReconciliation:
    with book.connection() as connection:
        found = require(connection, reconciliation_id)
        account = account_of(connection, found)
    faults = []
    if account.failure:
        error = account.failure.as_error()
        faults = [Fault(error.row, error.field, error.route_message)]
    reading = account.reading.answer() if account.reading else None
    return {**show(found), "reading": reading, "errors": describe_faults(faults)}


def search(
    book: Book, limit: int, cursor: str | None, **wanted: object
) -> Page[ReconciliationAnswer]:
    """Newest first."""
    terms = {_FILTERS[name]: value for name, value in wanted.items() if value is not None}
    query, values = f"{_SELECT} WHERE {' AND '.join(terms) or 'true'}", list(terms.values())
    with book.connection() as connection:
        page = _BY_NUMBER.read(
            connection, Reconciliation, query, values, limit, cursor, descending=True
        )
    return map_page(page, lambda row: show(_decoded(row)))


def of_day(connection: Connection, day: date) -> list[ReconciliationAnswer]:
    return [show(found) for found in in_days(connection, day, day)]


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
    side: str | None = None,
) -> Page[BreakAnswer]:
    (after,) = _BY_NUMBER.key_in(cursor) if cursor else (0,)
    with book.snapshot() as connection:
        breaks = breaks_of(connection, reconciliation_id, kind, resolved, after, side)
        return _BY_NUMBER.cut(breaks, lambda one: (one["number"],), limit, None)


def breaks_of(
    connection: Connection,
    reconciliation_id: str,
    kind: str | None = None,
    resolved: bool | None = None,
    after: int = 0,
    side: str | None = None,
) -> Iterator[BreakAnswer]:
    """In order of number, a page in memory at a time. A cleared break counts as resolved."""
    found = require(connection, reconciliation_id)
    if found.outcome is None:
        return
    breaks = stored.read_breaks(connection, found.outcome, after)
    of_kind = (pair for pair in breaks if kind in (None, pair[1].kind))
    of_side = (pair for pair in of_kind if side in (None, pair[1].side))
    while batch := dict(islice(of_side, stored.PAGE_ITEMS)):
        resolutions = _resolutions(connection, found, list(batch)) if found.resolved else {}
        cleared = connection.execute(_CLEARERS, (found.number, list(batch)))
        clearers: dict[int, int] = dict(cleared.fetchall())
        squared = _squared(connection, found, batch)
        for number, one in batch.items():
            if resolved in (None, number in resolutions or number in clearers):
                fate = resolutions.get(number), clearers.get(number), number in squared
                yield show_break(number, one, *fate)


def resolutions_of(
    connection: Connection, found: Reconciliation, first: int = 1, last: int = 2**31 - 1
) -> list[Resolution]:
    return read_rows(connection, Resolution, _RESOLUTIONS, (found.number, first, last))


def _squared(connection: Connection, found: Reconciliation, breaks: dict[int, Break]) -> set[int]:
    """Those whose bet has nothing due now, or would have nothing due once it was booked."""
    of_bets = {number: one for number, one in breaks.items() if one.to_book is not None}
    dues = dues_in(connection, {(one.table, one.round) for one in of_bets.values()})
    is_booked = found.booking is not None and found.booking.status == "done"
    squared = set()
    for number, one in of_bets.items():
        bets = dues.get((one.table, one.round, one.player), {})
        own = [due for box, due in bets.items() if one.box in (None, box)]
        if None not in own and sum(filter(None, own)) == (0 if is_booked else one.to_book):
            squared.add(number)
    return squared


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
    rows = resolutions_of(connection, found, numbers[0], numbers[-1])
    reasons = blobs.read_texts(connection, [row.reason for row in rows])
    return {
        row.number: {
            "reason": reasons.get(row.reason),
            "amendment": row.amendment,
            "by": row.resolved_by,
            "at": write_time(row.resolved_at),
            "carried_from": id_of(row.carried_from) if row.carried_from else None,
        }
        for row in rows
    }
