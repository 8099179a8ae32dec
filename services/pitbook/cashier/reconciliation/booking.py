"""Booking a statement: what it says was paid becomes payouts, less what the book already has.

Each page of claims is one transaction, decided from the log under its tables' locks.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pitbook.amendments.unfinished import StillApplyingError, check_applied
from pitbook.cashier.reconciliation import queries, service, stored
from pitbook.cashier.reconciliation.answers import BookedReconciliation
from pitbook.cashier.reconciliation.events import BookingNoted, ClaimsBooked
from pitbook.cashier.reconciliation.model import JOB, BookingStatus, Reconciliation, id_of, job_of
from pitbook.errors import ConflictError
from pitbook.log.appending import lock
from pitbook.log.attempts import forget
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.recording.service import append_events
from pitbook.rounds.reading import read_rounds
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.errors import Message
from pitbook_domain.events import FORMAT_VERSION
from pitbook_domain.matching import Claim
from pitbook_domain.money import Money, sum_by_currency
from pitbook_domain.payouts import booked_by, payouts_to_book
from pitbook_domain.streams import table_stream

# After this long the request is answered, and a worker books the rest.
SECONDS_IN_A_REQUEST = 20


def book_statement(book: Book, by: str, reconciliation_id: str) -> BookedReconciliation:
    """Gives the reconciliation, with the number of payouts that this call `recorded`."""
    deadline = time.monotonic() + SECONDS_IN_A_REQUEST
    with book.transaction() as connection:
        found = service.take(connection, reconciliation_id)
        service.current_outcome(found)
        if found.overtaken_by:
            newer = id_of(found.overtaken_by)
            raise ConflictError(
                Message(
                    "{statement} is being superseded by {newer}, which is running.",
                    statement=found.id,
                    newer=newer,
                )
            )
        recorded = _book_page(book, connection, found, by)
        forget(connection, job_of(found.id))
        if found.booking is None:
            publish_event(book, by, BookingNoted(found.id))
    # Inside a caller's transaction each further page would pile its locks on the last one's.
    pages = iter(()) if book.is_in_transaction else book_rest(book, reconciliation_id)
    for payouts in pages:
        recorded += payouts
        if time.monotonic() > deadline:
            break
    shown = queries.get(book, reconciliation_id)
    if shown["booking"] and shown["booking"]["status"] == "running":
        book.nudge(JOB)
    return {**shown, "recorded": recorded}


def book_rest(book: Book, reconciliation_id: str) -> Iterator[int]:
    """Go on with a booking that has begun, giving each page's number of payouts."""
    while True:
        with book.transaction() as connection:
            found = service.take(connection, reconciliation_id)
            if found.booking is None or found.booking.status != "running":
                return
            if found.superseded_by:
                _publish(book, found, found.booking.by, "stopped", _Payouts())
                return
            if found.overtaken_by:
                return
            try:
                payouts = _book_page(book, connection, found, found.booking.by)
            except StillApplyingError:
                return  # Nothing of this page is written yet, and the next sweep comes back to it.
        yield payouts


@dataclass
class _Payouts:
    events: list[CashierPaid] = field(default_factory=list)
    amounts: list[Money] = field(default_factory=list)
    skipped: int = 0


def _book_page(book: Book, connection: Connection, found: Reconciliation, by: str) -> int:
    if found.booking is not None and found.booking.status != "running":
        return 0
    outcome = service.current_outcome(found)
    left = outcome.claim_pages[found.booking.pages if found.booking else 0 :]
    claims = stored.read_claims(connection, outcome, left[0]) if left else []
    by_table: dict[str, list[Claim]] = {}
    for claim in claims:
        by_table.setdefault(claim.table, []).append(claim)
    heads = lock(connection, map(table_stream, by_table))
    payouts = _Payouts()
    for table, its_claims in by_table.items():
        check_applied(connection, table_stream(table), [claim.round for claim in its_claims])
        now = heads[table_stream(table)].now
        _add_payouts(
            payouts, found, its_claims, connection, now, book.calendar.day_of(now).isoformat()
        )
    append_events(book, by, payouts.events, heads)
    _publish(book, found, by, "running" if len(left) > 1 else "done", payouts)
    return len(payouts.events)


def _add_payouts(
    payouts: _Payouts,
    found: Reconciliation,
    claims: Sequence[Claim],
    connection: Connection,
    now: datetime,
    today: str,
) -> None:
    rounds = read_rounds(connection, claims[0].table, {claim.round for claim in claims})
    booked = {
        (round, unit): booked_by(rounds[round], found.source, unit)
        for round, unit in {(claim.round, claim.unit) for claim in claims}
    }
    for claim in claims:
        by_box = payouts_to_book(claim, booked[claim.round, claim.unit])
        if by_box is None:
            payouts.skipped += 1
            continue
        for box, amount in by_box.items():
            payouts.amounts.append(Money(amount, claim.unit))
            payout = CashierPaid(
                id=f"payout-{secrets.token_hex(12)}",
                at=now,
                v=FORMAT_VERSION,
                gaming_day=today,
                table=claim.table,
                round=claim.round,
                box=box,
                player=claim.bets[0].player,
                amount=claim.unit.write(amount),
                source=found.source,
                reconciliation=found.id,
            )
            payouts.events.append(payout)


def _publish(
    book: Book, found: Reconciliation, by: str, status: BookingStatus, payouts: _Payouts
) -> None:
    amounts = {code: str(total) for code, total in sum_by_currency(payouts.amounts).items()}
    booked = ClaimsBooked(found.number, status, len(payouts.events), payouts.skipped, amounts)
    publish_event(book, by, booked, found.id)
