"""Reads a statement, streams the day's bets past it, and keeps the breaks.

It is all one transaction, so a killed worker leaves nothing and the next sweep starts over.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import psycopg
import structlog
from msgspec.structs import replace

from pitbook.amendments.applying import apply_all
from pitbook.amendments.unfinished import unfinished
from pitbook.cashier.reconciliation import queries, service, uploads
from pitbook.cashier.reconciliation.carrying import Clearing, carry_resolutions
from pitbook.cashier.reconciliation.events import (
    ReconciliationDone,
    ReconciliationEnded,
    ReconciliationFailed,
)
from pitbook.cashier.reconciliation.model import (
    JOB,
    Assumed,
    Failure,
    FileAccount,
    Outcome,
    PassedOver,
    Reconciliation,
    Total,
)
from pitbook.cashier.reconciliation.neighbours import Neighbours
from pitbook.cashier.reconciliation.stored import PageWriter
from pitbook.errors import RefusalError
from pitbook.files.errors import FileError
from pitbook.files.reading import Reading
from pitbook.files.statement_rows import read_statement
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import Connection
from pitbook.log.exclusive import exclusive
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.log.reading import heads
from pitbook.rounds import to_match
from pitbook_domain import matching
from pitbook_domain.errors import Message
from pitbook_domain.matching import NO_TABLE, BookRound, Break, Claim, Matching, StatementRow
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
        # A source's windows add up, so each must see the one before it.
        with exclusive(book, f"{JOB} source {found.source}"), book.transaction() as connection:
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
    reading, scope = Reading(), uploads.scope_of(book, found.table, found.day, found.last_day)
    neighbours = Neighbours(connection, found)
    clearing = Clearing(connection, neighbours.current)
    with uploads.fetched(connection, found) as path:
        rows = on_rows(read_statement(path, found.upload.options, scope, reading))
        statement = Matching(rows, found.coverage, clearing.take_up)
    if not (statement.rows or found.upload.allow_empty):
        service.check_may_be_empty(connection, found.source, found.coverage)
    kinds: Counter[str] = Counter()
    breaks, claims = PageWriter[Break](connection), PageWriter[Claim](connection)
    late_from = None
    for item in _against_book(connection, found, statement, neighbours):
        if isinstance(item, Break):
            breaks.add(item)
            kinds[item.kind] += 1
            continue
        if statement.is_late and late_from is None:
            late_from = claims.page
        claims.add(item)
    outcome = Outcome(
        statement.rows,
        statement.matched,
        kinds,
        [_in_text(total) for total in statement.totals],
        breaks.close(),
        claims.close(),
        late_from,
        [
            PassedOver(why, money.unit.code, count, str(money))
            for why, count, money in statement.statement.passed_over()
        ],
        [Assumed.of(*each) for each in statement.assumed],
        statement.assumed_count,
        statement.unchecked,
    )
    if _end(book, found, ReconciliationDone, FileAccount(reading), outcome):
        clearing.publish(book, found)
        carry_resolutions(book, connection, found, outcome)


def _against_book(
    connection: Connection, found: Reconciliation, statement: Matching, neighbours: Neighbours
) -> Iterator[Break | Claim]:
    coverage, stated = found.coverage, statement.statement

    def look_up(table: str, names: list[str]) -> Iterator[BookRound]:
        if table != NO_TABLE and found.table not in (None, table):
            return
        late = []
        for each in to_match.rounds_outside(connection, coverage, table or found.table, names):
            if neighbours.takes_late(each):
                late.append(each)
            else:
                yield each
        for each in neighbours.for_matching(late, stated):
            yield replace(each, is_late=True)

    has_tableless = NO_TABLE in stated.waiting
    shared = to_match.shared_ids(connection, coverage) if has_tableless else ()
    rounds = neighbours.for_matching(to_match.rounds_in(connection, coverage), stated)
    return statement.against(rounds, look_up, shared)


def _in_text(total: matching.Total) -> Total:
    amounts = [total.expected, total.stated, total.difference]
    if total.stakes_expected is not None and total.stakes_stated is not None:
        stakes = total.stakes_expected, total.stakes_stated
        amounts += [*stakes, stakes[1] - stakes[0]]
    return Total(total.currency, *map(total.unit.write, amounts))


def fail(book: Book, found: Reconciliation, failure: Failure) -> None:
    _end(book, found, ReconciliationFailed, FileAccount(failure=failure), None)


def _end(
    book: Book,
    found: Reconciliation,
    kind: type[ReconciliationEnded],
    account: FileAccount,
    outcome: Outcome | None,
) -> bool:
    """False if another process ended it first."""
    with book.transaction() as connection:
        if service.take(connection, found.id).status != "running":
            return False
        digest = found.account
        # A file that was read at upload has its account. A redacted one must not gain one.
        if outcome is None or (digest is None and not uploads.is_redacted(connection, found)):
            digest = uploads.put_account(connection, account)
        publish_event(book, SYSTEM, kind(found.number, digest, outcome), found.id)
    return True
