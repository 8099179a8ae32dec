"""Paying a bet away from the table, once. It is decided from the log, under the table's lock."""

from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from psycopg.errors import UniqueViolation

from pitbook.access.users import User
from pitbook.amendments.unfinished import check_applied
from pitbook.cashier.payouts.answers import PayoutReceipt
from pitbook.cashier.payouts.events import PayoutNoted
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.reading import read_stream, read_unique_id
from pitbook.log.records import Head
from pitbook.recording.histories import read_unit
from pitbook.recording.service import append_events
from pitbook.rounds.reading import read_round
from pitbook_domain.book_events import CashierPaid, read_event
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import FORMAT_VERSION
from pitbook_domain.money import Unit
from pitbook_domain.payouts import (
    DEALER_WAIT,
    wait_starts_at,
    why_not_payable,
    why_wait,
)
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import table_stream

MAX_REFERENCE_LENGTH = 128

# A payout's id is made from its reference, and an index lets the log hold such an id only once.
# So the claim is the event itself, and neither a rebuild nor a restore can lose it.
_ID_PREFIX = "payout-ref-"
_EVENTS_A_LOOK = 50


@dataclass(frozen=True, kw_only=True)
class Payout:
    reference: str
    table: str
    round: str
    box: int
    amount: str
    player: str | None = None
    # A payout is in its bet's currency. Naming one makes sure of which that is.
    currency: str | None = None


class Receipt(NamedTuple):
    shown: PayoutReceipt
    # False for a repeat, which moved nothing.
    is_new: bool


def pay(book: Book, cashier: User, payout: Payout) -> Receipt:
    cashier.require("cashier")
    _check_reference(payout.reference)
    try:
        with book.transaction() as connection:
            return _pay(book, connection, cashier.name, payout)
    except UniqueViolation:
        # The same reference was claimed at another table at the same moment.
        raise _reference_taken(payout) from None


def _pay(book: Book, connection: Connection, cashier: str, payout: Payout) -> Receipt:
    stream = table_stream(payout.table)
    event_id = _ID_PREFIX + sha256(payout.reference.encode()).hexdigest()[:32]
    unit = read_unit(connection, stream)
    heads = lock(connection, [stream]) if unit else {}
    first_use = _first_use(connection, event_id)
    if first_use and (first_use.table, first_use.round) != (payout.table, payout.round):
        raise _reference_taken(payout)
    if unit is None:
        raise NotFoundError(
            Message("The book has no table {table}.", table=quoted(payout.table)), "table"
        )
    reckoning = read_round(connection, payout.table, payout.round)
    if first_use:
        return _repeat(first_use, payout, reckoning)
    check_applied(connection, stream, [payout.round])
    bet = _bet_of(reckoning, payout)
    unit = bet.unit or unit
    amount = _amount_of(payout, unit)
    if cause := why_not_payable(reckoning, bet, amount):
        raise ConflictError(cause, "round" if bet.due is None else "amount")
    if ended := wait_starts_at(reckoning, bet, amount):
        _check_wait(connection, payout, ended, heads[stream])
    now = heads[stream].now
    event = CashierPaid(
        table=payout.table,
        round=payout.round,
        box=payout.box,
        player=payout.player,
        reference=payout.reference,
        amount=unit.write(amount),
        id=event_id,
        at=now,
        v=FORMAT_VERSION,
        gaming_day=book.calendar.day_of(now).isoformat(),
    )
    append_events(book, cashier, [event], heads)
    noted = PayoutNoted(event.table, event.round, event.box, event.amount, event.id)
    publish_event(book, cashier, noted)
    return Receipt(_show(event, unit, bet, (bet.due or 0) - amount), is_new=True)


def _check_reference(reference: str) -> None:
    if not (0 < len(reference.strip()) <= len(reference) <= MAX_REFERENCE_LENGTH):
        raise InvalidError(
            Message("A reference has 1 to {limit} characters.", limit=MAX_REFERENCE_LENGTH),
            "reference",
        )
    if any(ord(c) < 0x20 or 0x7F <= ord(c) < 0xA0 for c in reference):
        raise InvalidError(Message("It holds a control character."), "reference")


def _first_use(connection: Connection, event_id: str) -> CashierPaid | None:
    record = read_unique_id(connection, type_of(CashierPaid), _ID_PREFIX, event_id)
    event = read_event(record.body, record.seq) if record else None
    return event if isinstance(event, CashierPaid) else None


def _amount_of(payout: Payout, unit: Unit) -> int:
    if payout.currency not in (None, unit.code):
        cause = Message(
            "The bet is in {currency}, and is paid in no other currency.", currency=unit.code
        )
        raise ConflictError(cause, "currency")
    amount = unit.read(payout.amount, signed=True)
    if amount == 0:
        raise InvalidError(Message("A payout of zero moves nothing."), "amount")
    return amount


def _repeat(first: CashierPaid, payout: Payout, reckoning: Reckoning) -> Receipt:
    bet = reckoning.bet(first.box, first.player)
    unit = (bet.unit if bet else None) or reckoning.setup.unit
    same_player = first.player == payout.player or (
        bet is not None and bet is reckoning.bet(payout.box, payout.player)
    )
    is_same_bet = first.box == payout.box and same_player
    if not (is_same_bet and first.amount == unit.write(_amount_of(payout, unit))):
        raise _reference_taken(payout)
    return Receipt(_show(first, unit, bet, bet.due if bet else None), is_new=False)


def _reference_taken(payout: Payout) -> ConflictError:
    cause = Message(
        "Reference {reference} was used for another payout. Give a new one.",
        reference=quoted(payout.reference),
    )
    return ConflictError(cause, "reference")


def _bet_of(reckoning: Reckoning, payout: Payout) -> Bet:
    if bet := reckoning.bet(payout.box, payout.player):
        return bet
    if payout.player is not None and reckoning.bet(payout.box):
        raise NotFoundError(
            Message(
                "{player} has no bet on box {box}.", player=quoted(payout.player), box=payout.box
            ),
            "player",
        )
    raise NotFoundError(
        Message(
            "Round {round} has no bet on box {box}.", round=quoted(payout.round), box=payout.box
        ),
        "box",
    )


def _check_wait(connection: Connection, payout: Payout, ended: int, head: Head) -> None:
    records = read_stream(connection, table_stream(payout.table), ended - 1, page=_EVENTS_A_LOOK)
    left = next(records).recorded_at + DEALER_WAIT - head.now
    since_end = (read_event(record.body, record.seq) for record in records)
    if cause := why_wait(payout.round, left, since_end):
        raise ConflictError(cause, "round")


def _show(event: CashierPaid, unit: Unit, bet: Bet | None, due: int | None) -> PayoutReceipt:
    return {
        "event": event.id,
        "reference": event.reference or "",
        "table": event.table,
        "round": event.round,
        "box": event.box,
        "player": bet.player if bet else event.player,
        "amount": event.amount,
        "currency": unit.code,
        "at": write_time(event.at),
        "due": None if due is None else unit.write(due),
    }
