"""Booking a statement, and undoing that. Both bring the book to what the source's bookings say.

Each step is one transaction, decided from the log under its tables' locks.
"""

import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from msgspec import UNSET

from pitbook.amendments.unfinished import StillApplyingError, check_applied
from pitbook.cashier.reconciliation import queries, service, uploads
from pitbook.cashier.reconciliation.answers import (
    BetAmount,
    BookedReconciliation,
    BookingPreview,
    PreviewTotal,
)
from pitbook.cashier.reconciliation.claim_pages import ClaimPages
from pitbook.cashier.reconciliation.events import BookingNoted, ClaimsBooked, ReversalNoted
from pitbook.cashier.reconciliation.model import (
    JOB,
    BookingStatus,
    Cursor,
    Reconciliation,
    id_of,
    job_of,
)
from pitbook.cashier.reconciliation.neighbours import Neighbours
from pitbook.cashier.reconciliation.steps import START, Move, Step, steps_after
from pitbook.errors import ConflictError
from pitbook.log.appending import lock
from pitbook.log.attempts import forget
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.records import Head
from pitbook.recording.dating import dated
from pitbook.recording.service import append_events
from pitbook_domain.book_events import CashierPaid
from pitbook_domain.errors import Message, quoted
from pitbook_domain.money import Money, sum_by_currency
from pitbook_domain.streams import table_stream

# After this long the request is answered, and a worker does the rest.
SECONDS_IN_A_REQUEST = 20
_STEPS_PREVIEWED = 5
_PAYOUTS_PREVIEWED = 20
_UNFINISHED = ("running", "reversing")


def book_statement(book: Book, by: str, reconciliation_id: str) -> BookedReconciliation:
    """Gives the reconciliation, with the number of payouts that this call `recorded`."""
    deadline, claim_pages, recorded = time.monotonic() + SECONDS_IN_A_REQUEST, ClaimPages(), 0
    with book.transaction() as connection:
        found = service.take(connection, reconciliation_id)
        _check_bookable(connection, found)
        forget(connection, job_of(found.id))
        begun = found.booking if found.booking and found.booking.stands else None
        if begun is None or begun.status == "running":
            after = begun.reached if begun else START
            recorded = _take_step(book, connection, found, by, claim_pages, after, is_undone=False)
            publish_event(book, by, BookingNoted(found.id))
    return _finished(book, found.id, recorded, deadline, claim_pages)


def reverse_booking(book: Book, by: str, reconciliation_id: str) -> BookedReconciliation:
    """Gives the reconciliation, with the number of payouts that this call `recorded`."""
    deadline, claim_pages, recorded = time.monotonic() + SECONDS_IN_A_REQUEST, ClaimPages(), 0
    with book.transaction() as connection:
        found = service.take(connection, reconciliation_id)
        if found.booking is None:
            raise ConflictError(Message("{statement} is not booked.", statement=found.id))
        forget(connection, job_of(found.id))
        if found.booking.stands:
            _check_last_of_its_scope(connection, found)
        if found.booking.status != "reversed":
            after = START if found.booking.stands else found.booking.reached
            recorded = _take_step(book, connection, found, by, claim_pages, after, is_undone=True)
            publish_event(book, by, ReversalNoted(found.id))
    return _finished(book, found.id, recorded, deadline, claim_pages)


def preview(book: Book, reconciliation_id: str) -> BookingPreview:
    """What booking would move now. It is refused wherever booking would be."""
    moves: dict[object, Move] = {}
    left_due: set[object] = set()
    skipped, complete = 0, True
    with book.snapshot() as connection:
        found = queries.require(connection, reconciliation_id)
        _check_bookable(connection, found)
        if found.booking is None or found.booking.status != "done":
            steps = steps_after(connection, found, ClaimPages(), START, is_undone=False)
            for step in islice(steps, _STEPS_PREVIEWED):
                work = step.work_out()
                # Nothing is recorded here, so a bet that two steps visit comes up twice.
                moves |= {move[:-1]: move for move in work.moves}
                left_due.update(work.left_due)
                skipped, complete = skipped + work.skipped, step.is_last
    return {
        "payouts": len(moves),
        "skipped": skipped,
        "left_due": len(left_due),
        "complete": complete,
        "totals": _preview_totals([move.money for move in moves.values()]),
        "items": [_show_move(move) for move in islice(moves.values(), _PAYOUTS_PREVIEWED)],
    }


def book_rest(
    book: Book, reconciliation_id: str, claim_pages: ClaimPages | None = None
) -> Iterator[int]:
    """Go on with a booking or a reversal that has begun, giving each step's number of payouts."""
    claim_pages = claim_pages or ClaimPages()
    while True:
        with book.transaction() as connection:
            found = service.take(connection, reconciliation_id)
            if (booking := found.booking) is None or booking.status not in _UNFINISHED:
                return
            if booking.stands and found.superseded_by:
                stopped = ClaimsBooked(found.number, "stopped", 0, 0, {}, booking.reached)
                publish_event(book, booking.by, stopped, found.id)
                return
            if booking.stands and found.overtaken_by:
                return
            by, is_undone = (booking.reversal or booking).by, not booking.stands
            try:
                payouts = _take_step(
                    book, connection, found, by, claim_pages, booking.reached, is_undone
                )
            except StillApplyingError:
                return  # Nothing of this step is written yet, and the next sweep comes back to it.
        yield payouts


def _finished(
    book: Book, reconciliation_id: str, recorded: int, deadline: float, claim_pages: ClaimPages
) -> BookedReconciliation:
    # Inside a caller's transaction each further step would pile its locks on the last one's.
    steps = iter(()) if book.is_in_transaction else book_rest(book, reconciliation_id, claim_pages)
    for payouts in steps:
        recorded += payouts
        if time.monotonic() > deadline:
            break
    shown = queries.get(book, reconciliation_id)
    if shown["booking"] and shown["booking"]["status"] in _UNFINISHED:
        book.nudge(JOB)
    return {**shown, "recorded": recorded}


def _check_bookable(connection: Connection, found: Reconciliation) -> None:
    outcome = service.current_outcome(found)
    if found.overtaken_by:
        raise ConflictError(
            Message(
                "{statement} is being superseded by {newer}, which is running.",
                statement=found.id,
                newer=id_of(found.overtaken_by),
            )
        )
    if found.booking and found.booking.status == "reversing":
        raise ConflictError(
            Message("The booking of {statement} is being reversed.", statement=found.id)
        )
    if outcome.rows and not (found.booking and found.booking.stands):
        _check_not_booked_twice(connection, found)


def _check_not_booked_twice(connection: Connection, found: Reconciliation) -> None:
    neighbours = Neighbours(connection, found)
    if other := neighbours.same_file_booked_at_another_time():
        cause = Message(
            "The same file is booked as {statement}, for another day or window. "
            "Booking it again would pay its bets twice.",
            statement=other.id,
        )
        raise ConflictError(cause)
    for other in neighbours.booked_elsewhere:
        has_claims = other.outcome and other.outcome.claim_pages
        if has_claims and uploads.is_same_file(connection, found, other):
            cause = Message(
                "The same file is booked as {statement}, under the source {source}. "
                "Booking it again would pay its bets twice.",
                statement=other.id,
                source=quoted(other.source),
            )
            raise ConflictError(cause, "source")


def _check_last_of_its_scope(connection: Connection, found: Reconciliation) -> None:
    for later in Neighbours(connection, found).booked:
        if later.coverage == found.coverage and later.number > found.number:
            cause = Message(
                "{newer} was booked over {statement}. Reverse that first.",
                statement=found.id,
                newer=later.id,
            )
            raise ConflictError(cause)


def _take_step(
    book: Book,
    connection: Connection,
    found: Reconciliation,
    by: str,
    claim_pages: ClaimPages,
    after: Cursor,
    is_undone: bool,
) -> int:
    step = next(steps_after(connection, found, claim_pages, after, is_undone))
    heads = lock(connection, map(table_stream, step.rounds))
    for table, rounds in step.rounds.items():
        check_applied(connection, table_stream(table), list(rounds))
    work = step.work_out()
    moves = work.moves
    append_events(book, by, [_payout(book, found, move, heads) for move in moves], heads)
    sums = sum_by_currency(move.money for move in moves)
    amounts = {code: str(total) for code, total in sums.items()}
    status = _status_after(step, is_undone)
    booked = ClaimsBooked(
        found.number, status, len(moves), work.skipped, amounts, step.cursor,
        len(work.left_due) or UNSET, work.assumed or UNSET,
    )  # fmt: skip
    publish_event(book, by, booked, found.id)
    return len(moves)


def _status_after(step: Step, is_undone: bool) -> BookingStatus:
    if is_undone:
        return "reversed" if step.is_last else "reversing"
    return "done" if step.is_last else "running"


def _payout(
    book: Book, found: Reconciliation, move: Move, heads: Mapping[str, Head]
) -> CashierPaid:
    now = heads[table_stream(move.table)].now
    return CashierPaid(
        id=f"payout-{secrets.token_hex(12)}",
        table=move.table,
        round=move.round,
        box=move.box,
        player=move.player,
        amount=str(move.money),
        source=found.source,
        reconciliation=found.id,
        **dated(now, book.calendar),
    )


def _preview_totals(amounts: Sequence[Money]) -> list[PreviewTotal]:
    paid = sum_by_currency(Money(max(each.minor, 0), each.unit) for each in amounts)
    return [
        {
            "currency": code,
            "paid": str(paid[code]),
            "taken_back": str(paid[code] - net),
            "amount": str(net),
        }
        for code, net in sorted(sum_by_currency(amounts).items())
    ]


def _show_move(move: Move) -> BetAmount:
    return {
        "table": move.table,
        "round": move.round,
        "box": move.box,
        "player": move.player,
        "currency": move.money.unit.code,
        "amount": str(move.money),
    }
