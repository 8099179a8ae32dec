"""A courier's hold on an endpoint, and what it writes down.

The hold only saves duplicates. Order does not rest on it: no courier sends an item before the one
ahead of it has been taken.
"""

import secrets
from datetime import timedelta
from typing import NamedTuple

from pitbook.changes.answers import Change
from pitbook.log.book import Book
from pitbook.log.rows import columns, read_rows
from pitbook.webhooks.posting import TIMEOUT_SECONDS, Outcome

KEPT_DELIVERIES = 1000
_LEASE = timedelta(seconds=TIMEOUT_SECONDS + 7)


class Lease(NamedTuple):
    id: str
    courier: str
    url: str
    secret: str
    types: list[str]
    cursor: str


_TAKE = f"""
    UPDATE webhooks SET courier = %s, held_until = now() + %s WHERE id IN (
        SELECT id FROM webhooks WHERE due_at <= now() AND held_until <= now()
        FOR UPDATE SKIP LOCKED
    ) RETURNING {columns(Lease)}
"""
_OURS = "id = %(id)s AND courier = %(courier)s"
_RENEWED = "cursor = %(cursor)s, held_until = now() + %(lease)s"
_DELIVERED = f"{_RENEWED}, delivered_at = now(), failure = NULL, failures = 0, failing_since = NULL"
# A second, and twice as long each time up to an hour. After a day it is due no more.
_FAILED = """
    held_until = '-infinity', failure = %(failure)s, failures = failures + 1,
    failing_since = coalesce(failing_since, now()),
    due_at = CASE WHEN coalesce(failing_since, now()) > now() - interval '24 hours'
                  THEN now() + interval '1 second' * least(2 ^ least(failures, 12), 3600) END
"""
_NOTE = f"""
    WITH before AS (SELECT failures FROM webhooks WHERE {_OURS}), noted AS (
        UPDATE webhooks SET attempts = attempts + 1, {{}} WHERE {_OURS} RETURNING id, attempts
    ), forgotten AS (
        DELETE FROM webhook_deliveries USING noted
        WHERE webhook = noted.id AND number = noted.attempts - {KEPT_DELIVERIES}
    )
    INSERT INTO webhook_deliveries (webhook, number, change, type, attempt, status, failure,
                                    milliseconds)
    SELECT id, attempts, %(change)s, %(type)s, failures + 1, %(status)s, %(failure)s, %(took)s
    FROM noted, before
"""
_GONE = "due_at = NULL, failure = 'gone', failing_since = coalesce(failing_since, now())"


def take_due(book: Book) -> list[Lease]:
    with book.connection() as connection:
        return read_rows(connection, Lease, _TAKE, (secrets.token_hex(8), _LEASE))


def renew(book: Book, lease: Lease, cursor: str) -> bool:
    """False once the endpoint has been removed or replayed, or has another courier."""
    return _run(book, lease, f"UPDATE webhooks SET {_RENEWED} WHERE {_OURS}", cursor=cursor)


def is_held(book: Book, lease: Lease) -> bool:
    return _run(book, lease, f"SELECT FROM webhooks WHERE {_OURS}")


def note_attempt(
    book: Book, lease: Lease, change: Change, outcome: Outcome, seconds: float, cursor: str
) -> bool:
    """Whether to go on. A failure ends the lease, and a success moves it to `cursor`."""
    values = {"change": change["id"], "type": change["type"], "took": round(seconds * 1000)}
    statement = _NOTE.format(_FAILED if outcome.failure else _DELIVERED)
    is_ours = _run(book, lease, statement, cursor=cursor, **values, **outcome._asdict())
    return is_ours and not outcome.failure


def note_gone(book: Book, lease: Lease) -> None:
    _run(book, lease, f"UPDATE webhooks SET {_GONE} WHERE {_OURS}")


def release(book: Book, lease: Lease) -> None:
    _run(book, lease, f"UPDATE webhooks SET held_until = '-infinity' WHERE {_OURS}")


def _run(book: Book, lease: Lease, statement: str, **values: object) -> bool:
    ours = {"id": lease.id, "courier": lease.courier, "lease": _LEASE}
    with book.connection() as connection:
        return bool(connection.execute(statement, ours | values).rowcount)
