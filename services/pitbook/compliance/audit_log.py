"""What staff did, read from the trail that every use case writes to."""

from datetime import datetime
from functools import partial

from pitbook.access.trail import TRAIL
from pitbook.compliance.answers import AuditEntry
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, map_page
from pitbook.log.publishing import event_of
from pitbook.log.records import Record
from pitbook.log.searching import find_records, types_in
from pitbook_domain.catalogue import Holds, StaffEvent, held_by
from pitbook_domain.round.view import write_time


def find_entries(
    book: Book,
    limit: int = 100,
    cursor: str | None = None,
    order: str = "newest",
    *,
    action: str | None = None,
    user: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Page[AuditEntry]:
    with book.connection() as connection:
        page = find_records(
            connection,
            TRAIL,
            limit,
            cursor,
            descending=order == "newest",
            kind=action,
            sender=user,
            since=since,
            until=until,
        )
        return map_page(page, partial(_describe, connection))


def known_actions(book: Book) -> list[str]:
    with book.connection() as connection:
        return types_in(connection, TRAIL)


def _describe(connection: Connection, record: Record) -> AuditEntry:
    """Beside a blob such as `reason_digest` stands its text, `reason`: None once redacted."""
    event = event_of(record)
    details = event.details if isinstance(event, StaffEvent) else {}
    for name, holds in held_by(type(event)).items():
        if holds is Holds.BLOB and name.endswith("_digest") and (digest := details.get(name)):
            details[name.removesuffix("_digest")] = read_texts(connection, [digest]).get(digest)
    return {
        "seq": record.seq,
        "at": write_time(record.recorded_at),
        "user": record.sender,
        "action": record.type,
        "details": details,
    }
