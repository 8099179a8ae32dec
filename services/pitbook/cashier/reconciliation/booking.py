"""Booking a statement: what it says was paid becomes payouts, less what the book already has.

Each page of claims is one transaction, decided from the log under its tables' locks.
"""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from psycopg.pq import TransactionStatus

from pitbook.access import trail
from pitbook.cashier.reconciliation import queries, service, stored
from pitbook.cashier.reconciliation.model import JOB, STREAM, Reconciliation, id_of
from pitbook.errors import ConflictError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish
from pitbook.recording.service import append_events
from pitbook.rounds.dossiers import read_dossiers
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import FORMAT_VERSION
from pitbook_domain.matching import Claim, still_to_book
from pitbook_domain.money import minor, write_amount
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Reckoning, reckon
from pitbook_domain.streams import table_stream

# After this long the request is answered, and a worker books the rest.
SECONDS_IN_A_REQUEST = 20


def book_statement(book: Book, by: str, reconciliation_id: str) -> queries.Json:
    """Gives the reconciliation, with the number of payouts that this call `recorded`."""
    deadline = time.monotonic() + SECONDS_IN_A_REQUEST
    with book.transaction() as connection:
        found = service.take(connection, reconciliation_id)
        service.current_outcome(found)
        if found.overtaken_by:
            newer = id_of(found.overtaken_by)
            raise ConflictError(f"{found.id} is being superseded by {newer}, which is running.")
        recorded = _book_page(book, connection, found, by)
        if found.booking is None:
            trail.note(book, by, "statement_booked", reconciliation=found.id)
    # Inside a caller's transaction each further page would pile its locks on the last one's.
    pages = iter(()) if _is_in_transaction(book) else book_rest(book, reconciliation_id)
    for payouts in pages:
        recorded += payouts
        if time.monotonic() > deadline:
            break
    shown = queries.get(book, reconciliation_id)
    if shown["booking"]["status"] == "running":
        book.nudge(JOB)
    return shown | {"recorded": recorded}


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
            payouts = _book_page(book, connection, found, found.booking.by)
        yield payouts


@dataclass
class _Payouts:
    events: list[CashierPaid] = field(default_factory=list)
    amounts: Counter[str] = field(default_factory=Counter)
    skipped: int = 0


def _book_page(book: Book, connection: Connection, found: Reconciliation, by: str) -> int:
    if found.booking is not None and found.booking.status != "running":
        return 0
    left = service.current_outcome(found).claim_pages[found.booking.pages if found.booking else 0 :]
    claims = stored.read_claims(connection, left[0]) if left else []
    by_table: dict[str, list[Claim]] = {}
    for claim in claims:
        by_table.setdefault(claim.table, []).append(claim)
    heads = lock(connection, map(table_stream, by_table))
    payouts = _Payouts()
    for table, its_claims in by_table.items():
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
    dossiers = read_dossiers(connection, claims[0].table, {claim.round for claim in claims})
    rounds = {name: reckon(dossier) for name, dossier in dossiers.items()}
    booked = {name: _booked(reckoning, found.source) for name, reckoning in rounds.items()}
    for claim in claims:
        player, its_bets = claim.bets[0].player, booked[claim.round]
        if any((bet.box, player) not in its_bets for bet in claim.bets):
            payouts.skipped += 1
            continue
        so_far = {bet.box: its_bets[bet.box, player] for bet in claim.bets}
        for box, amount in still_to_book(claim, so_far).items():
            payouts.amounts[claim.currency] += amount
            payout = CashierPaid(
                id=f"payout-{secrets.token_hex(12)}",
                at=now,
                v=FORMAT_VERSION,
                gaming_day=today,
                table=claim.table,
                round=claim.round,
                box=box,
                player=player,
                amount=write_amount(amount, claim.currency),
                source=found.source,
                reconciliation=found.id,
            )
            payouts.events.append(payout)


def _booked(reckoning: Reckoning, source: str) -> dict[tuple[int, str | None], int]:
    """For each decided bet, what this source has booked and what cashiers have paid themselves."""
    booked = {(bet.box, bet.player): 0 for bet in reckoning.bets if bet.owed is not None}
    for event in as_amended(reckoning.dossier).events:
        if isinstance(event, CashierPaid) and event.source in (None, source):
            bet = reckoning.bet(event.box, event.player)
            if bet is not None and bet.owed is not None:
                booked[bet.box, bet.player] += minor(event.amount)
    return booked


def _publish(book: Book, found: Reconciliation, by: str, status: str, payouts: _Payouts) -> None:
    fields = {
        "number": found.number,
        "status": status,
        "payouts": len(payouts.events),
        "skipped": payouts.skipped,
        "amounts": {name: write_amount(amount, name) for name, amount in payouts.amounts.items()},
    }
    publish(book, STREAM, by, "claims_booked", fields, found.id)


def _is_in_transaction(book: Book) -> bool:
    with book.connection() as connection:
        return connection.info.transaction_status != TransactionStatus.IDLE
