"""Goodwill on a dispute: one operator proposes it, another approves it, and a cashier pays it."""

import secrets

from pitbook.disputes import events, queries
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import check_prose
from pitbook.disputes.history import Grant, History
from pitbook.disputes.holding import hold_dispute
from pitbook.errors import ConflictError, ForbiddenError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.recording.dating import dated
from pitbook.recording.service import append_events
from pitbook_domain.amending.approval import is_second_person
from pitbook_domain.book_events import GoodwillEvent, GoodwillGranted, GoodwillPaid
from pitbook_domain.errors import Message
from pitbook_domain.goodwill import Decision
from pitbook_domain.money import Money
from pitbook_domain.streams import table_stream


def propose(book: Book, by: str, dispute_id: str, amount: str, reason: str) -> DisputeFile:
    """A negative amount takes back goodwill that was granted."""
    check_prose(reason, "reason")
    with book.transaction() as connection:
        history = hold_dispute(connection, dispute_id)
        zero = queries.zero_of(connection, history.about)
        money = Money(zero.unit.read(amount, signed=True), zero.unit)
        if not money:
            raise InvalidError(Message("Goodwill of nothing moves no money."), "amount")
        if (granted := history.granted(zero)) + money < zero:
            cause = Message("Only {amount} can be taken back.", amount=granted.decimal)
            raise ConflictError(cause, "amount")
        if history.undecided:
            raise ConflictError(Message("Goodwill on this dispute already awaits a decision."))
        digest, currency = put_text(connection, "reason", reason), zero.unit.code
        publish_event(book, by, events.GoodwillProposed(str(money), currency, digest), dispute_id)
        publish_event(book, by, events.ProposalInTrail(dispute_id, str(money), currency))
        return queries.read_file(book, connection, dispute_id)


def approve(book: Book, by: str, dispute_id: str, number: int) -> DisputeFile:
    with book.transaction() as connection:
        history = hold_dispute(connection, dispute_id)
        grant = _undecided(history, number)
        if not is_second_person(by, grant.proposed.by):
            raise ForbiddenError(
                Message("You proposed this goodwill, so another operator must approve it.")
            )
        _post(book, connection, by, GoodwillGranted, dispute_id, history, grant.amount)
        return _decide(book, connection, by, dispute_id, grant, "approved")


def reject(book: Book, by: str, dispute_id: str, number: int) -> DisputeFile:
    """By its proposer, this withdraws it."""
    with book.transaction() as connection:
        grant = _undecided(hold_dispute(connection, dispute_id), number)
        status: Decision = "rejected" if is_second_person(by, grant.proposed.by) else "withdrawn"
        return _decide(book, connection, by, dispute_id, grant, status)


def pay(book: Book, by: str, dispute_id: str, amount: str) -> DisputeFile:
    """All that is due, and no other amount, so that a repeat pays nothing."""
    with book.transaction() as connection:
        history = hold_dispute(connection, dispute_id)
        zero = queries.zero_of(connection, history.about)
        due = history.due(zero)
        if not due:
            raise ConflictError(Message("No goodwill is due on this dispute."), "amount")
        if Money(zero.unit.read(amount, signed=True), zero.unit) != due:
            cause = Message("The goodwill that is due is {amount}.", amount=due.decimal)
            raise ConflictError(cause, "amount")
        _post(book, connection, by, GoodwillPaid, dispute_id, history, due)
        publish_event(book, by, events.GoodwillPaidOut(str(due), due.unit.code), dispute_id)
        publish_event(book, by, events.PayoutInTrail(dispute_id, str(due), due.unit.code))
        return queries.read_file(book, connection, dispute_id)


def _undecided(history: History, number: int) -> Grant:
    if not 1 <= number <= len(history.grants):
        raise NotFoundError(Message("This dispute has no goodwill {number}.", number=number))
    grant = history.grants[number - 1]
    if grant.decided:
        cause = Message("{user} has already decided this goodwill.", user=grant.decided.by)
        raise ConflictError(cause)
    return grant


def _decide(
    book: Book, connection: Connection, by: str, dispute_id: str, grant: Grant, status: Decision
) -> DisputeFile:
    amount, currency = str(grant.amount), grant.amount.unit.code
    publish_event(book, by, events.GoodwillDecided(status, amount), dispute_id)
    publish_event(book, by, events.DecisionInTrail(dispute_id, amount, currency, status))
    return queries.read_file(book, connection, dispute_id)


def _post(
    book: Book,
    connection: Connection,
    by: str,
    kind: type[GoodwillEvent],
    dispute_id: str,
    history: History,
    amount: Money,
) -> None:
    """The ledger follows tables' streams, so the money goes into that of the dispute's table."""
    stream = table_stream(history.about.table)
    heads = lock(connection, [stream])
    now = heads[stream].now
    event = kind(
        id=f"goodwill-{secrets.token_hex(8)}",
        table=history.about.table,
        dispute=dispute_id,
        amount=str(amount),
        currency=amount.unit.code,
        player=history.about.player,
        **dated(now, book.calendar),
    )
    append_events(book, by, [event], heads)
