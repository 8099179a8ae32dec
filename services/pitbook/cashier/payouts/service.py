"""Paying a bet away from the table, once. It is decided from the log, under the table's lock."""

from dataclasses import dataclass, replace
from datetime import timedelta
from hashlib import sha256
from math import ceil
from typing import Any, NamedTuple

from psycopg.errors import UniqueViolation

from pitbook.access.trail import note
from pitbook.access.users import User
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import read_page
from pitbook.log.records import Head
from pitbook.recording.histories import read_unit
from pitbook.recording.service import append_events
from pitbook.rounds.dossiers import require_dossier
from pitbook_domain.book_events import CashierPaid, RoundAmended, read_event
from pitbook_domain.errors import quoted
from pitbook_domain.events import FORMAT_VERSION
from pitbook_domain.money import read_amount, write_amount
from pitbook_domain.payouts import awaits_dealer, why_not_payable
from pitbook_domain.round.reckoning import Bet, Reckoning, reckon
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import table_stream

DEALER_WAIT = timedelta(minutes=1)
MAX_REFERENCE_LENGTH = 128

# A payout's id is made from its reference, and an index lets the log hold such an id only once.
# So the claim is the event itself, and neither a rebuild nor a restore can lose it.
_ID_PREFIX = "payout-ref-"
_FIRST_USE = f"""
    SELECT body, seq FROM events WHERE id = %s AND type = 'cashier_paid' AND id ^@ '{_ID_PREFIX}'
"""
_HAS_MOVED_ON = """
    SELECT FROM events WHERE stream = %s AND seq > %s
    AND (type = 'table_closed' OR type = 'card_dealt' AND topic <> %s) LIMIT 1
"""


@dataclass(frozen=True, kw_only=True)
class Payout:
    reference: str
    table: str
    round: str
    box: int
    amount: str
    player: str | None = None


class Receipt(NamedTuple):
    shown: dict[str, Any]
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
    currency = unit.code if unit else None
    heads = lock(connection, [stream]) if currency else {}
    first_use = _first_use(connection, event_id)
    if first_use and (first_use.table, first_use.round) != (payout.table, payout.round):
        raise _reference_taken(payout)
    if currency is None:
        raise NotFoundError(f"The book has no table {quoted(payout.table)}.", "table")
    amount = read_amount(payout.amount, currency, signed=True)
    if amount == 0:
        raise InvalidError("A payout of zero moves nothing.", "amount")
    reckoning = reckon(require_dossier(connection, payout.table, payout.round))
    if first_use:
        return _repeat(first_use, payout, amount, reckoning)
    bet = _bet_of(reckoning, payout)
    if cause := why_not_payable(reckoning, bet, amount):
        raise ConflictError(cause, "round" if bet.due is None else "amount")
    if amount > 0 and awaits_dealer(reckoning, bet):
        _wait_for_dealer(connection, reckoning, heads[stream])
    now = heads[stream].now
    event = CashierPaid(
        **vars(replace(payout, amount=write_amount(amount, currency))),
        id=event_id,
        at=now,
        v=FORMAT_VERSION,
        gaming_day=book.calendar.day_of(now).isoformat(),
    )
    append_events(book, cashier, [event], heads)
    where = {"table": event.table, "round": event.round, "box": event.box}
    note(book, cashier, "payout_made", **where, amount=event.amount, event=event.id)
    return Receipt(_show(event, currency, bet, (bet.due or 0) - amount), is_new=True)


def _check_reference(reference: str) -> None:
    if not (0 < len(reference.strip()) <= len(reference) <= MAX_REFERENCE_LENGTH):
        raise InvalidError(f"A reference has 1 to {MAX_REFERENCE_LENGTH} characters.", "reference")
    if any(ord(c) < 0x20 or 0x7F <= ord(c) < 0xA0 for c in reference):
        raise InvalidError("It holds a control character.", "reference")


def _first_use(connection: Connection, event_id: str) -> CashierPaid | None:
    row = connection.execute(_FIRST_USE, (event_id,)).fetchone()
    event = read_event(*row) if row else None
    return event if isinstance(event, CashierPaid) else None


def _repeat(first: CashierPaid, payout: Payout, amount: int, reckoning: Reckoning) -> Receipt:
    currency, bet = reckoning.setup.currency, reckoning.bet(first.box, first.player)
    same_player = first.player == payout.player or (
        bet is not None and bet is reckoning.bet(payout.box, payout.player)
    )
    if not (
        first.box == payout.box and same_player and first.amount == write_amount(amount, currency)
    ):
        raise _reference_taken(payout)
    return Receipt(_show(first, currency, bet, bet.due if bet else None), is_new=False)


def _reference_taken(payout: Payout) -> ConflictError:
    cause = f"Reference {quoted(payout.reference)} was used for another payout. Give a new one."
    return ConflictError(cause, "reference")


def _bet_of(reckoning: Reckoning, payout: Payout) -> Bet:
    if bet := reckoning.bet(payout.box, payout.player):
        return bet
    if payout.player is not None and reckoning.bet(payout.box):
        raise NotFoundError(f"{quoted(payout.player)} has no bet on box {payout.box}.", "player")
    raise NotFoundError(f"Round {quoted(payout.round)} has no bet on box {payout.box}.", "box")


def _wait_for_dealer(connection: Connection, reckoning: Reckoning, head: Head) -> None:
    """Refuse while the dealer's payout may be on its way, or the bet could be paid twice."""
    dossier, verdict = reckoning.dossier, reckoning.verdict
    if dossier.abandoned or isinstance(dossier.events[0], RoundAmended):
        return
    stream = table_stream(dossier.table)
    ended = verdict.ended or min(remedy.seq for remedy in verdict.remedies or ())
    (end,) = read_page(connection, stream, ended - 1, limit=1)
    left = end.recorded_at + DEALER_WAIT - head.now
    if left <= timedelta():
        return
    if connection.execute(_HAS_MOVED_ON, (stream, ended, dossier.round)).fetchone() is None:
        raise ConflictError(
            "The round has just ended, and the dealer's own payout may still be on its way. "
            f"Try again in {ceil(left.total_seconds())} s, or once the table has dealt again "
            "or closed.",
            "round",
        )


def _show(event: CashierPaid, currency: str, bet: Bet | None, due: int | None) -> dict[str, Any]:
    return {
        "event": event.id,
        "reference": event.reference,
        "table": event.table,
        "round": event.round,
        "box": event.box,
        "player": bet.player if bet else event.player,
        "amount": event.amount,
        "currency": currency,
        "at": write_time(event.at),
        "due": None if due is None else write_amount(due, currency),
    }
