"""Paying a bet away from the table, once. It is decided from the log, under the table's lock."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

from psycopg.errors import UniqueViolation

from pitbook.access.users import User
from pitbook.amendments.unfinished import check_applied
from pitbook.cashier.payouts import queries
from pitbook.cashier.payouts.answers import AllPaid, PayoutReceipt
from pitbook.cashier.payouts.events import PayoutNoted
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.reading import read_stream, read_unique_id
from pitbook.log.records import Head
from pitbook.recording.dating import dated
from pitbook.recording.histories import read_unit
from pitbook.recording.service import append_events
from pitbook.rounds.reading import read_round, read_rounds
from pitbook_domain.book_events import CashierPaid, read_event
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.money import MAX_DECIMALS, Money, Unit, sum_by_currency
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


@dataclass(frozen=True, kw_only=True)
class PayAll:
    reference: str
    player: str
    currency: str
    amount: str


class AllReceipt(NamedTuple):
    shown: AllPaid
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


def pay_all(book: Book, cashier: User, asked: PayAll) -> AllReceipt:
    """Pay every underpaid bet of a player's in one currency, under one reference, or pay none."""
    cashier.require("cashier")
    _check_reference(asked.reference)
    finest = Unit(asked.currency, MAX_DECIMALS)
    amount = Money(finest.read(asked.amount), finest)
    try:
        with book.transaction() as connection:
            rounds = queries.rounds_due(connection, asked.player, asked.currency)
            heads = lock(connection, map(table_stream, rounds))
            if receipts := _paid_before(connection, asked, amount):
                return AllReceipt(_show_all(asked, receipts), is_new=False)
            receipts = _pay_all(book, connection, cashier.name, asked, amount, rounds, heads)
            return AllReceipt(_show_all(asked, receipts), is_new=True)
    except UniqueViolation:
        raise _reference_taken(asked) from None


def _pay_all(
    book: Book,
    connection: Connection,
    cashier: str,
    asked: PayAll,
    amount: Money,
    rounds: Mapping[str, list[str]],
    heads: Mapping[str, Head],
) -> list[PayoutReceipt]:
    events: list[CashierPaid] = []
    receipts = []
    for table, names in rounds.items():
        head = heads[table_stream(table)]
        check_applied(connection, table_stream(table), names)
        for round, reckoning in read_rounds(connection, table, dict.fromkeys(names)).items():
            for bet in reckoning.bets:
                unit, due = bet.unit or reckoning.setup.unit, bet.due or 0
                if (bet.player, unit.code) != (asked.player, asked.currency) or due <= 0:
                    continue
                payout = Payout(
                    reference=asked.reference, table=table, round=round, box=bet.box,
                    player=bet.player, amount=unit.write(due),
                )  # fmt: skip
                if ended := wait_starts_at(reckoning, bet, due):
                    _check_wait(connection, payout, ended, head)
                event_id = _id_of(asked.reference, len(events))
                events.append(_event(book, payout, payout.amount, event_id, head))
                receipts.append(_show(events[-1], unit, bet, 0))
    _check_sum(asked, amount, receipts)
    _record(book, cashier, events, heads)
    return receipts


def _check_sum(asked: PayAll, amount: Money, receipts: list[PayoutReceipt]) -> None:
    player, currency = quoted(asked.player), asked.currency
    if not receipts:
        cause = Message(
            "Nothing is due to {player} in {currency}.", player=player, currency=quoted(currency)
        )
        raise ConflictError(cause, "amount")
    if (due := _sum_of(receipts)) != amount:
        cause = Message(
            "{player} is due {due} {currency} in all. Give that amount.",
            player=player,
            due=due.decimal,
            currency=currency,
        )
        raise ConflictError(cause, "amount")


def _paid_before(connection: Connection, asked: PayAll, amount: Money) -> list[PayoutReceipt]:
    receipts: list[PayoutReceipt] = []
    while first := _first_use(connection, _id_of(asked.reference, len(receipts))):
        reckoning = read_round(connection, first.table, first.round)
        bet = reckoning.bet(first.box, first.player)
        unit = (bet.unit if bet else None) or reckoning.setup.unit
        receipts.append(_show(first, unit, bet, bet.due if bet else None))
    paid = {(each["player"], each["currency"]) for each in receipts}
    if receipts and (paid != {(asked.player, asked.currency)} or _sum_of(receipts) != amount):
        raise _reference_taken(asked)
    return receipts


def _sum_of(receipts: list[PayoutReceipt]) -> Money:
    amounts = (Money.of_stored(each["currency"], each["amount"]) for each in receipts)
    return sum_by_currency(amounts)[receipts[0]["currency"]]


def _show_all(asked: PayAll, receipts: list[PayoutReceipt]) -> AllPaid:
    return {
        "reference": asked.reference,
        "player": asked.player,
        "currency": asked.currency,
        "amount": str(_sum_of(receipts)),
        "payouts": receipts,
    }


def _id_of(reference: str, place: int = 0) -> str:
    """Of a reference's first payout, or of a later one. No reference holds a line break."""
    name = f"{reference}\n{place}" if place else reference
    return _ID_PREFIX + sha256(name.encode()).hexdigest()[:32]


def _pay(book: Book, connection: Connection, cashier: str, payout: Payout) -> Receipt:
    stream, event_id = table_stream(payout.table), _id_of(payout.reference)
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
    event = _event(book, payout, unit.write(amount), event_id, heads[stream])
    _record(book, cashier, [event], heads)
    return Receipt(_show(event, unit, bet, (bet.due or 0) - amount), is_new=True)


def _event(book: Book, payout: Payout, amount: str, event_id: str, head: Head) -> CashierPaid:
    return CashierPaid(
        table=payout.table,
        round=payout.round,
        box=payout.box,
        player=payout.player,
        reference=payout.reference,
        amount=amount,
        id=event_id,
        **dated(head.now, book.calendar),
    )


def _record(book: Book, cashier: str, events: list[CashierPaid], heads: Mapping[str, Head]) -> None:
    append_events(book, cashier, events, heads)
    for event in events:
        noted = PayoutNoted(event.table, event.round, event.box, event.amount, event.id)
        publish_event(book, cashier, noted)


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


def _reference_taken(payout: Payout | PayAll) -> ConflictError:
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
