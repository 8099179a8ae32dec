"""Taking in a statement, and resolving its breaks."""

import re
from datetime import date, datetime, timedelta
from pathlib import Path
from shutil import copyfileobj
from typing import IO

from msgspec import UNSET

from pitbook.cashier.reconciliation import queries, uploads
from pitbook.cashier.reconciliation.answers import BreakAnswer
from pitbook.cashier.reconciliation.events import (
    BreakResolved,
    ReconciliationStarted,
    ResolutionNoted,
    UploadNoted,
)
from pitbook.cashier.reconciliation.model import (
    DEFAULT_SOURCE,
    JOB,
    LONGEST_WINDOW,
    STREAM,
    FileAccount,
    Outcome,
    Reconciliation,
    Upload,
    id_of,
)
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.files.limits import MEGABYTE, WORKBOOK_UNPACKED_BYTES
from pitbook.files.meanings import ANY_WORD, pairs_given
from pitbook.files.options import KINDS, ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import Scope, check_size, read_statement
from pitbook.files.workbooks import unpacked_size
from pitbook.log import blobs
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.reading import read_topics
from pitbook.temporary import temporary_file
from pitbook_domain.errors import Message, quoted
from pitbook_domain.matching.coverage import Coverage

# Up to this size, whoever sends an unreadable file hears so at once, and nothing is stored.
READ_AT_ONCE_BYTES = 2 * MEGABYTE
_UNPACKED_AT_ONCE_BYTES = 50 * MEGABYTE
MAX_SOURCE_CHARACTERS = 64
MAX_REASON_CHARACTERS = 2000


def start(
    book: Book,
    by: str,
    content: IO[bytes],
    day: date | None,
    table: str | None = None,
    source: str | None = None,
    options: ReadOptions | None = None,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
    brand: str | None = None,
    allow_empty: bool = False,
) -> str:
    """Keep a statement for a worker to reconcile, and give the reconciliation's id.

    It covers a `day`, or the rounds that began from `since` up to `until`.
    """
    coverage = _coverage(book, day, since, until, table, brand or None)
    day, last_day = coverage.first_day, coverage.last_day if since else None
    source, options = source or DEFAULT_SOURCE, options or ReadOptions()
    if len(source) > MAX_SOURCE_CHARACTERS or not source.isprintable():
        raise InvalidError(
            Message("A source has 1 to {limit} printable characters.", limit=MAX_SOURCE_CHARACTERS),
            "source",
        )
    scope = uploads.scope_of(book, table, day, last_day)
    if table is not None and table not in scope.currencies:
        raise InvalidError(Message("The book has no table {table}.", table=quoted(table)), "table")
    with temporary_file() as file:
        copyfileobj(content, file)
        file.flush()
        check_size(size := file.tell())
        path = Path(file.name)
        is_small = size <= READ_AT_ONCE_BYTES and not _is_long_to_unpack(path)
        reading, rows = _read(path, options, scope) if is_small else (None, None)
        with book.transaction() as connection:
            if rows == 0 and not allow_empty:
                check_may_be_empty(connection, source, coverage)
            _check_one_side_a_source(connection, source, coverage, options)
            upload = Upload(blobs.put_file(connection, "upload", file), size, options, allow_empty)
            account = uploads.put_account(connection, FileAccount(reading)) if reading else None
            lock(connection, [STREAM])
            number = queries.last_number(connection) + 1
            started = ReconciliationStarted(
                number, day, table, source, upload, account,
                since or UNSET, until or UNSET, last_day or UNSET, brand or UNSET,
            )  # fmt: skip
            publish_event(book, by, started, id_of(number))
            publish_event(book, by, UploadNoted(id_of(number), day, table, source))
            book.nudge(JOB)
    return id_of(number)


def check_may_be_empty(connection: Connection, source: str, coverage: Coverage) -> None:
    """An export that went wrong is often empty, and booking it would take every payment back."""
    for earlier in queries.of_scope(connection, source, coverage):
        if not earlier.superseded_by and earlier.outcome and earlier.outcome.rows:
            cause = Message(
                "The file has no rows, and would supersede {statement}, which has some. "
                "If that is meant, send it again and allow an empty file.",
                statement=earlier.id,
            )
            raise ConflictError(cause, "allow_empty")


def _check_one_side_a_source(
    connection: Connection, source: str, coverage: Coverage, options: ReadOptions
) -> None:
    """A file of stakes alone would replace that of the wins, and booking it take them back."""
    if _side_of(options) != "stake":
        return
    for other in queries.near(connection, coverage):
        is_current = other.source == source and other.outcome and not other.superseded_by
        is_replaced = is_current and other.coverage.overlaps(coverage)
        is_booked = other.booking and other.booking.stands
        if is_replaced and is_booked and _side_of(other.upload.options) == "win":
            cause = Message(
                "The file holds only stakes, and would replace the wins of {statement}. "
                "Give it a source of its own.",
                statement=other.id,
            )
            raise ConflictError(cause, "source")


def _side_of(options: ReadOptions) -> str | None:
    """The kind that the sender gives to every row."""
    kinds = pairs_given("kind", options.kind, KINDS)
    return kinds.get(ANY_WORD) if len(kinds) == 1 else None


def resolve(
    book: Book,
    by: str,
    reconciliation_id: str,
    number: int,
    reason: str,
    amendment: str | None = None,
) -> BreakAnswer:
    """Record why a break stands, or what mended it. It moves no money and changes no total."""
    if not re.fullmatch(rf"[^\x00]{{1,{MAX_REASON_CHARACTERS}}}", reason.strip()):
        raise InvalidError(
            Message("Give a reason of 1 to {limit} characters.", limit=MAX_REASON_CHARACTERS),
            "reason",
        )
    with book.transaction() as connection:
        found = take(connection, reconciliation_id)
        if not 1 <= number <= current_outcome(found).breaks:
            raise NotFoundError(
                Message(
                    "{statement} has no break {number}.", statement=found.id, number=quoted(number)
                )
            )
        if amendment is not None and not read_topics(connection, "amendments", [amendment]):
            raise InvalidError(
                Message("The book has no amendment {amendment}.", amendment=quoted(amendment)),
                "amendment",
            )
        if earlier := _break(connection, found, number)["resolution"]:
            raise ConflictError(
                Message(
                    "Break {number} was already resolved, by {user}.",
                    number=number,
                    user=earlier["by"],
                )
            )
        digest = blobs.put_text(connection, "reason", reason.strip())
        publish_event(book, by, BreakResolved(found.number, number, digest, amendment), found.id)
        publish_event(book, by, ResolutionNoted(found.id, number))
        return _break(connection, found, number)


def take(connection: Connection, reconciliation_id: str) -> Reconciliation:
    """A reconciliation that nobody else can change or supersede until the transaction ends.

    Its row is written in the transaction that appends its events, so it never lags.
    """
    lock(connection, [STREAM])
    return queries.require(connection, reconciliation_id)


def current_outcome(found: Reconciliation) -> Outcome:
    if found.outcome is None:
        is_running = found.status == "running"
        raise ConflictError(
            Message("{statement} is still running.", statement=found.id)
            if is_running
            else Message("{statement} failed.", statement=found.id)
        )
    if found.superseded_by:
        raise ConflictError(
            Message(
                "{statement} is superseded by {newer}.",
                statement=found.id,
                newer=id_of(found.superseded_by),
            )
        )
    return found.outcome


def _is_long_to_unpack(path: Path) -> bool:
    """One that is past the limit is not, since it is refused from its list of parts."""
    return _UNPACKED_AT_ONCE_BYTES < unpacked_size(path) <= WORKBOOK_UNPACKED_BYTES


def _coverage(
    book: Book,
    day: date | None,
    since: datetime | None,
    until: datetime | None,
    table: str | None,
    brand: str | None,
) -> Coverage:
    if brand is not None and not brand.isprintable():
        raise InvalidError(Message("It holds a control character."), "brand")
    if day and not (since or until):
        return Coverage(day, day, table=table, brand=brand)
    if day or not (since and until):
        cause = Message("Give a gaming day, or else both the start and the end of a window.")
        missing = "to" if since else "from" if until else "day"
        raise InvalidError(cause, "day" if day else missing)
    if not timedelta() < until - since <= LONGEST_WINDOW:
        cause = Message(
            "A window ends after it starts, and within {days} days.", days=LONGEST_WINDOW.days
        )
        raise InvalidError(cause, "to")
    return Coverage.of_window(book.calendar, since, until, table, brand)


def _read(path: Path, options: ReadOptions, scope: Scope) -> tuple[Reading, int]:
    reading = Reading()
    return reading, sum(1 for _ in read_statement(path, options, scope, reading))


def _break(connection: Connection, found: Reconciliation, number: int) -> BreakAnswer:
    return next(queries.breaks_of(connection, found.id, after=number - 1))
