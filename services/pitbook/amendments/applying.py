"""Appending an approved amendment's events, a few rounds to a transaction.

Each transaction also logs how far it got, so the work resumes after a crash and repeats nothing.
"""

from collections.abc import Sequence

import structlog
from msgspec import structs

from pitbook.amendments.effects import Effects
from pitbook.amendments.events import AmendmentApplied, AmendmentListed
from pitbook.amendments.plans import Plan
from pitbook.amendments.state import Amendment, hold_amendment, read_amendment
from pitbook.amendments.storing import load, store
from pitbook.amendments.unfinished import unfinished
from pitbook.log.appending import lock
from pitbook.log.attempts import attempt, forget
from pitbook.log.book import Book
from pitbook.log.database import database_now
from pitbook.log.exclusive import exclusive
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.recording.dating import dated
from pitbook.recording.service import append_events
from pitbook_domain.book_events import RoundAmended

JOB = "apply_amendments"
# Few enough that a table's feed waits only milliseconds for its stream.
ROUNDS_AT_ONCE = 50


def apply_approved(book: Book) -> None:
    """Finish every amendment that was too large to apply at its approval, oldest first."""
    with book.connection() as connection:
        waiting = unfinished(connection)
    stuck = set()
    for amendment_id, stream in waiting:
        try:
            if stream not in stuck and not _apply_if_free(book, amendment_id):
                stuck.add(stream)
        except Exception as error:  # One table's trouble must not keep another's players waiting.
            structlog.get_logger().error("amendment_stuck", id=amendment_id, exc_info=error)
            stuck.add(stream)


def _apply_if_free(book: Book, amendment_id: str) -> bool:
    work = _work_on(amendment_id)
    with exclusive(book, work, wait=False) as is_ours:
        if is_ours:
            with attempt(book, work):
                apply_all(book, amendment_id)
    return is_ours


def _work_on(amendment_id: str) -> str:
    return f"amendment {amendment_id}"


def apply_all(book: Book, amendment_id: str) -> None:
    events = _listed(book, amendment_id)
    while True:
        with book.transaction() as connection:
            amendment = hold_amendment(connection, amendment_id)
            if amendment.is_done:
                forget(connection, _work_on(amendment_id))
                return
            apply_next(book, amendment, events, ROUNDS_AT_ONCE)


def apply_next(
    book: Book, amendment: Amendment, events: Sequence[RoundAmended], limit: int
) -> None:
    """The caller holds the amendment, which is approved."""
    if amendment.decision is None or amendment.decision.status != "approved":
        raise ValueError(f"Amendment {amendment.id} is not approved.")
    stream, start = amendment.proposal.target, amendment.applied
    with book.transaction() as connection:
        heads = lock(connection, [stream])
        when = dated(heads[stream].now, book.calendar)
        batch = [structs.replace(event, **when) for event in events[start : start + limit]]
        append_events(book, amendment.decision.by, batch, heads)
        applied = start + len(batch)
        progress = AmendmentApplied(applied, rounds=len(events), done=applied == len(events))
        publish_event(book, SYSTEM, progress, amendment.id)


def _listed(book: Book, amendment_id: str) -> list[RoundAmended]:
    """Its events, fixed once. A correction of rules also reaches rounds dealt since its preview."""
    with book.connection() as connection:
        amendment = read_amendment(connection, amendment_id)
    digest = amendment.listed
    if digest is None:
        with book.snapshot() as connection:
            plan = load(connection, amendment.proposal.plan, Plan)
            now = database_now(connection)
            events = Effects(connection, plan, amendment.seq, now, book.calendar).on_rounds()
        with book.transaction() as connection:
            digest = hold_amendment(connection, amendment_id).listed
            if digest is None:
                digest = store(connection, events)
                publish_event(book, SYSTEM, AmendmentListed(digest, len(events)), amendment_id)
    with book.connection() as connection:
        return load(connection, digest, list[RoundAmended])
