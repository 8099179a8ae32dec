"""Reading endpoints and their deliveries."""

from datetime import datetime
from typing import NamedTuple

from pitbook.changes.answers import ChangeType
from pitbook.errors import NotFoundError
from pitbook.log.book import Book
from pitbook.log.paging import Page, Pager, map_page
from pitbook.log.rows import columns, read_row
from pitbook.webhooks.answers import Delivery, Failure, Status, Webhook
from pitbook_domain.errors import Message, quoted
from pitbook_domain.round.view import write_time

MAX_WEBHOOKS = 50

_BY_AGE = Pager({"created_at": datetime, "id": str})
_BY_NUMBER = Pager({"number": int})


class _WebhookRow(NamedTuple):
    id: str
    url: str
    types: list[ChangeType]
    created_by: str
    created_at: datetime
    cursor: str
    delivered_at: datetime | None
    failure: Failure | None
    failures: int
    failing_since: datetime | None
    due_at: datetime | None


class _DeliveryRow(NamedTuple):
    change: str
    type: ChangeType
    at: datetime
    attempt: int
    status: int | None
    failure: Failure | None
    milliseconds: int


def list_webhooks(
    book: Book, limit: int = MAX_WEBHOOKS, cursor: str | None = None
) -> Page[Webhook]:
    with book.connection() as connection:
        page = _BY_AGE.read(connection, _WebhookRow, "SELECT * FROM webhooks", (), limit, cursor)
    return map_page(page, _describe)


def get_webhook(book: Book, webhook_id: str) -> Webhook:
    query = f"SELECT {columns(_WebhookRow)} FROM webhooks WHERE id = %s"
    with book.connection() as connection:
        row = read_row(connection, _WebhookRow, query, (webhook_id,))
    if row is None:
        cause = Message("There is no webhook {webhook}.", webhook=quoted(webhook_id))
        raise NotFoundError(cause, "webhook")
    return _describe(row)


def list_deliveries(
    book: Book, webhook_id: str, limit: int = 100, cursor: str | None = None
) -> Page[Delivery]:
    get_webhook(book, webhook_id)
    query = "SELECT * FROM webhook_deliveries WHERE webhook = %s"
    with book.connection() as connection:
        page = _BY_NUMBER.read(
            connection, _DeliveryRow, query, [webhook_id], limit, cursor, descending=True
        )
    return map_page(page, _describe_delivery)


def _describe(row: _WebhookRow) -> Webhook:
    status: Status = "failing" if row.due_at is None else "retrying" if row.failures else "active"
    return {
        "id": row.id,
        "url": row.url,
        "types": row.types,
        "status": status,
        "created_by": row.created_by,
        "created_at": write_time(row.created_at),
        "cursor": row.cursor,
        "delivered_at": _time(row.delivered_at),
        "failure": row.failure,
        "failures": row.failures,
        "failing_since": _time(row.failing_since),
        "next_attempt_at": _time(row.due_at) if row.failures else None,
    }


def _describe_delivery(row: _DeliveryRow) -> Delivery:
    return {
        "change": row.change,
        "type": row.type,
        "at": write_time(row.at),
        "attempt": row.attempt,
        "delivered": row.failure is None,
        "status": row.status,
        "failure": row.failure,
        "milliseconds": row.milliseconds,
    }


def _time(at: datetime | None) -> str | None:
    return write_time(at) if at else None
