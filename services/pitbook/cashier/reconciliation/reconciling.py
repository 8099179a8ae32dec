"""Reads a statement, streams the day's bets past it, and keeps the breaks.

It is all one transaction, so a killed worker leaves nothing and the next sweep starts over.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import msgspec
import psycopg
import structlog

from pitbook.cashier.reconciliation import queries, service, uploads
from pitbook.cashier.reconciliation.model import (
    STREAM,
    Account,
    Failure,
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
from pitbook.log.publishing import SYSTEM, publish
from pitbook.log.reading import heads
from pitbook_domain import matching
from pitbook_domain.matching import BookBet, BookRound, Break, Claim, Matching, StatementRow
from pitbook_domain.money import write_amount
from pitbook_domain.streams import TABLE, name_of, table_stream

_ROUNDS_FETCHED = 1000
# A row for each round, so that Postgres sorts the day's rounds and never its million bets.
_ROUNDS = """
    SELECT stream, round, currency, status IN ('settled', 'void'), (
        SELECT coalesce(json_agg(
            json_build_array(box, player, coalesce(owed - paid + paid_by_cashier, 0))
            ORDER BY position
        )::text, '[]')
        FROM bets WHERE (bets.stream, bets.round) = (rounds.stream, rounds.round)
    )
    FROM rounds WHERE {} ORDER BY at, stream, round
"""
_read_bets = msgspec.json.Decoder(list[BookBet]).decode

Watch = Callable[[Iterator[StatementRow]], Iterable[StatementRow]]


def reconcile(book: Book, reconciliation_id: str, watch: Watch = iter) -> None:
    """Bring a reconciliation to its end. If two processes do so, the first to finish counts."""
    with book.connection() as connection:
        found = queries.require(connection, reconciliation_id)
    if found.status != "running":
        return
    try:
        _wait_for_settlement(book, found.table)
        with book.transaction() as connection:
            _match(book, connection, found, watch)
    except FileError as error:
        _fail(book, found, Failure.of(error))
    except RefusalError as error:
        _fail(book, found, Failure(error.detail))
    except psycopg.OperationalError:
        raise
    except Exception as error:
        # Left running, it would be tried again for ever, and its sender would never be told.
        structlog.get_logger().error("reconciliation_failed", id=found.id, exc_info=error)
        cause = "Pitbook failed to reconcile it. The cause is in the worker's log."
        _fail(book, found, Failure(cause))


def _wait_for_settlement(book: Book, table: str | None) -> None:
    with book.connection() as connection:
        tables = heads(connection, [TABLE])
    wait_for(book, {name: seq for name, seq in tables.items() if table in (None, name_of(name))})


def _match(book: Book, connection: Connection, found: Reconciliation, watch: Watch) -> None:
    reading, scope = Reading(), uploads.scope_of(book, found.table, found.day)
    with uploads.fetched(connection, found) as path:
        statement = Matching(watch(read_statement(path, found.upload.options, scope, reading)))
    kinds: Counter[str] = Counter()
    breaks, claims = PageWriter[Break](connection), PageWriter[Claim](connection)
    look_up = partial(_of_other_days, connection, found)
    for item in statement.against(_of_the_day(connection, found), look_up):
        if isinstance(item, Claim):
            claims.add(item)
        else:
            breaks.add(item)
            kinds[item.kind] += 1
    totals = [_in_text(total) for total in statement.totals]
    outcome = Outcome(
        statement.rows, statement.matched, kinds, totals, breaks.close(), claims.close()
    )
    _end(book, found, "reconciliation_done", Account(reading), outcome)


def _of_the_day(connection: Connection, found: Reconciliation) -> Iterator[BookRound]:
    """One query, so that every bet is seen as it stood at one moment."""
    where: dict[str, object] = {"day = %s": found.day}
    if found.table is not None:
        where["stream = %s"] = table_stream(found.table)
    with connection.cursor(name="bets_of_the_day") as cursor:
        cursor.itersize = _ROUNDS_FETCHED
        yield from _as_rounds(
            cursor.execute(_ROUNDS.format(" AND ".join(where)), [*where.values()])
        )


def _of_other_days(
    connection: Connection, found: Reconciliation, table: str, rounds: list[str]
) -> Iterable[BookRound]:
    if found.table not in (None, table):
        return ()
    query = _ROUNDS.format("stream = %s AND round = ANY(%s) AND day <> %s")
    return _as_rounds(connection.execute(query, (table_stream(table), rounds, found.day)))


def _as_rounds(rows: Iterable[tuple[Any, ...]]) -> Iterator[BookRound]:
    for stream, round, currency, decided, bets in rows:
        yield BookRound(name_of(stream), round, currency, _read_bets(bets), decided)


def _in_text(total: matching.Total) -> Total:
    amounts = (total.expected, total.stated, total.difference)
    return Total(total.currency, *(write_amount(amount, total.currency) for amount in amounts))


def _fail(book: Book, found: Reconciliation, failure: Failure) -> None:
    _end(book, found, "reconciliation_failed", Account(failure=failure), None)


def _end(
    book: Book, found: Reconciliation, kind: str, account: Account, outcome: Outcome | None
) -> None:
    with book.transaction() as connection:
        if service.take(connection, found.id).status != "running":
            return
        digest = found.account
        # A file that was read at upload has its account. A redacted one must not gain one.
        if outcome is None or (digest is None and not uploads.is_redacted(connection, found)):
            digest = uploads.put_account(connection, account)
        fields = {
            "number": found.number,
            "account": digest,
            "outcome": msgspec.to_builtins(outcome),
        }
        publish(book, STREAM, SYSTEM, kind, fields, found.id)
