"""Reads a statement, streams the day's bets past it, and keeps the breaks.

It is all one transaction, so a killed worker leaves nothing and the next sweep starts over.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import psycopg
import structlog

from pitbook.amendments.applying import apply_all
from pitbook.amendments.unfinished import unfinished
from pitbook.cashier.reconciliation import queries, service, uploads
from pitbook.cashier.reconciliation.events import (
    ReconciliationDone,
    ReconciliationEnded,
    ReconciliationFailed,
)
from pitbook.cashier.reconciliation.model import (
    Failure,
    FileAccount,
    Outcome,
    Reconciliation,
    Total,
)
from pitbook.cashier.reconciliation.stored import PageWriter
from pitbook.errors import RefusalError
from pitbook.files.errors import FileError
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import read_statement
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.log.reading import heads
from pitbook.rounds.bets import rounds_of_day, rounds_of_other_days
from pitbook_domain import matching
from pitbook_domain.errors import Message
from pitbook_domain.matching import BookRound, Break, Claim, Matching, StatementRow
from pitbook_domain.streams import TABLE, name_of, table_stream

# Sees the rows go by, to show progress.
OnRows = Callable[[Iterator[StatementRow]], Iterable[StatementRow]]


def reconcile(book: Book, reconciliation_id: str, on_rows: OnRows = iter) -> None:
    """Bring a reconciliation to its end. If two processes do so, the first to finish counts."""
    with book.connection() as connection:
        found = queries.require(connection, reconciliation_id)
    if found.status != "running":
        return
    try:
        _wait_for_settlement(book, found.table)
        with book.transaction() as connection:
            _match(book, connection, found, on_rows)
    except FileError as error:
        fail(book, found, Failure.of(error))
    except RefusalError as error:
        fail(book, found, Failure.of(FileError(error.detail)))
    except psycopg.OperationalError:
        raise
    except Exception as error:
        # Left running, it would be tried again for ever, and its sender would never be told.
        structlog.get_logger().error("reconciliation_failed", id=found.id, exc_info=error)
        cause = Message("Pitbook failed to reconcile it. The cause is in the worker's log.")
        fail(book, found, Failure.of(FileError(cause)))


def _wait_for_settlement(book: Book, table: str | None) -> None:
    with book.connection() as connection:
        amending = unfinished(connection, None if table is None else table_stream(table))
    for amendment_id, _ in amending:
        apply_all(book, amendment_id)
    with book.connection() as connection:
        tables = heads(connection, [TABLE])
    wait_for(book, {name: seq for name, seq in tables.items() if table in (None, name_of(name))})


def _match(book: Book, connection: Connection, found: Reconciliation, on_rows: OnRows) -> None:
    reading, scope = Reading(), uploads.scope_of(book, found.table, found.day)
    with uploads.fetched(connection, found) as path:
        statement = Matching(on_rows(read_statement(path, found.upload.options, scope, reading)))
    kinds: Counter[str] = Counter()
    breaks, claims = PageWriter[Break](connection), PageWriter[Claim](connection)
    look_up = partial(_of_other_days, connection, found)
    for item in statement.against(rounds_of_day(connection, found.day, found.table), look_up):
        if isinstance(item, Claim):
            claims.add(item)
        else:
            breaks.add(item)
            kinds[item.kind] += 1
    totals = [_in_text(total) for total in statement.totals]
    outcome = Outcome(
        statement.rows, statement.matched, kinds, totals, breaks.close(), claims.close()
    )
    _end(book, found, ReconciliationDone, FileAccount(reading), outcome)


def _of_other_days(
    connection: Connection, found: Reconciliation, table: str, rounds: list[str]
) -> Iterable[BookRound]:
    if found.table not in (None, table):
        return ()
    return rounds_of_other_days(connection, found.day, table, rounds)


def _in_text(total: matching.Total) -> Total:
    amounts = (total.expected, total.stated, total.difference)
    return Total(total.currency, *map(total.unit.write, amounts))


def fail(book: Book, found: Reconciliation, failure: Failure) -> None:
    _end(book, found, ReconciliationFailed, FileAccount(failure=failure), None)


def _end(
    book: Book,
    found: Reconciliation,
    kind: type[ReconciliationEnded],
    account: FileAccount,
    outcome: Outcome | None,
) -> None:
    with book.transaction() as connection:
        if service.take(connection, found.id).status != "running":
            return
        digest = found.account
        # A file that was read at upload has its account. A redacted one must not gain one.
        if outcome is None or (digest is None and not uploads.is_redacted(connection, found)):
            digest = uploads.put_account(connection, account)
        publish_event(book, SYSTEM, kind(found.number, digest, outcome), found.id)
