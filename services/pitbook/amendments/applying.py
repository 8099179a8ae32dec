"""Appending an approved amendment's events, a few rounds to a transaction.

Each transaction also logs how far it got, so the work resumes after a crash and repeats nothing.
"""

from collections.abc import Sequence

import structlog
from msgspec import structs

from pitbook.amendments import record
from pitbook.amendments.effects import Effects, dated
from pitbook.amendments.papers import file_paper, read_paper
from pitbook.amendments.plans import Plan
from pitbook.amendments.record import AMENDMENTS, Amendment, hold_amendment, read_amendment
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.publishing import SYSTEM, publish
from pitbook.recording.service import append_events
from pitbook_domain.book_events import RoundAmended

JOB = "apply_amendments"
# Few enough that a table's feed waits only milliseconds for its stream.
ROUNDS_AT_ONCE = 50

_APPLYING = "SELECT id, target FROM amendments WHERE is_applying ORDER BY decided_at"


def apply_approved(book: Book) -> None:
    """Finish every amendment that was too large to apply at its approval, oldest first."""
    with book.connection() as connection:
        waiting = connection.execute(_APPLYING).fetchall()
    stuck = set()
    for amendment_id, stream in waiting:
        try:
            if stream not in stuck:
                apply_all(book, amendment_id)
        except Exception as error:  # One table's trouble must not keep another's players waiting.
            structlog.get_logger().error("amendment_stuck", id=amendment_id, exc_info=error)
            stuck.add(stream)


def apply_all(book: Book, amendment_id: str) -> None:
    events = _listed(book, amendment_id)
    while True:
        with book.transaction() as connection:
            amendment = hold_amendment(connection, amendment_id)
            if amendment.is_done:
                return
            apply_next(book, amendment, events, ROUNDS_AT_ONCE)


def apply_next(
    book: Book, amendment: Amendment, events: Sequence[RoundAmended], limit: int
) -> None:
    """The caller holds the amendment."""
    stream, start = amendment.facts[record.PROPOSED]["target"], amendment.applied
    with book.transaction() as connection:
        heads = lock(connection, [stream])
        when = dated(heads[stream].now, book.calendar)
        batch = [structs.replace(event, **when) for event in events[start : start + limit]]
        append_events(book, amendment.senders[record.APPROVED], batch, heads)
        applied = start + len(batch)
        progress = {"applied": applied, "rounds": len(events), "done": applied == len(events)}
        publish(book, AMENDMENTS, SYSTEM, record.APPLIED, progress, amendment.id)


def _listed(book: Book, amendment_id: str) -> list[RoundAmended]:
    """Its events, fixed once. A correction of rules also reaches rounds dealt since its preview."""
    with book.connection() as connection:
        amendment = read_amendment(connection, amendment_id)
    if record.LISTED not in amendment.facts:
        with book.snapshot() as connection:
            plan = read_paper(connection, amendment.facts[record.PROPOSED]["plan"], Plan)
            seq = amendment.facts[record.APPROVED]["seq"]
            ((now,),) = connection.execute("SELECT now()").fetchall()
            events = Effects(connection, plan, seq, now, book.calendar).on_rounds()
        with book.transaction() as connection:
            if record.LISTED not in hold_amendment(connection, amendment_id).facts:
                listing = {"events": file_paper(connection, events), "rounds": len(events)}
                publish(book, AMENDMENTS, SYSTEM, record.LISTED, listing, amendment_id)
    with book.connection() as connection:
        digest = read_amendment(connection, amendment_id).facts[record.LISTED]["events"]
        return read_paper(connection, digest, list[RoundAmended])
