"""The checks of a stream's new events against what it holds: duplicates, order and round ids."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from msgspec import structs

from pitbook_domain.admission.body import Row
from pitbook_domain.admission.screening import never_opened
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.errors import Fault, Message, quoted
from pitbook_domain.events import (
    MAX_ROUND_EVENTS,
    BetPlaced,
    CardDealt,
    ChipsBought,
    ChipsCashed,
    Event,
    Exchanged,
    RoundEvent,
    RoundRebuilt,
    TableOpened,
)
from pitbook_domain.money import Money
from pitbook_domain.streams import name_of, stream_of

LATE_BET_GRACE = timedelta(minutes=5)
# The id of the opening that is derived for a history's table. It never reopens a table.
OPENING_FOR_ROUNDS = "opened#for-whole-rounds"
ENDS = kinds_of(Event, Affects.END)
_PLAIN_STEPS = frozenset(kinds_of(RoundEvent)) - {*ENDS, BetPlaced, RoundRebuilt}
_OF_CHIPS = (ChipsBought, ChipsCashed)


@dataclass(slots=True)
class History:
    """What one stream holds of the ids and rounds that a batch names."""

    awaits_opening: bool = False
    events: dict[str, Event] = field(default_factory=dict)
    sent_by_others: set[str] = field(default_factory=set)
    round_sizes: dict[str, int] = field(default_factory=dict)
    round_ends: dict[str, datetime] = field(default_factory=dict)


@dataclass(slots=True)
class Admitted:
    events: list[Event] = field(default_factory=list)
    duplicates: int = 0
    faults: list[Fault] = field(default_factory=list)


def admit(rows: Iterable[Row], history: History, new_salt: Callable[[], str]) -> Admitted:
    """Sort one stream's screened rows into new, duplicate and refused. `history` gains the new."""
    admitted = Admitted()
    # An end among these rows does not count: it may yet be refused along with them.
    ended = set(history.round_ends)
    held, sizes = history.events, history.round_sizes
    event: Any
    for number, event in rows:
        event_id = event.id
        if (
            type(event) in _PLAIN_STEPS
            and event_id not in held
            and event.after is None
            and 0 < (size := sizes.get(event.round, 0)) < MAX_ROUND_EVENTS
        ):
            # As most events are: a new step of a round that is under way, which nothing refuses.
            sizes[event.round] = size + 1
        elif _is_duplicate(event, history, ended):
            admitted.duplicates += 1
            continue
        elif fault := _fault_of(number, event, held.get(event_id), history):
            admitted.faults.append(fault._replace(id=event_id))
            continue
        if type(event) is CardDealt and event.face_down:
            event.salt = new_salt()
        held[event_id] = event
        admitted.events.append(event)
    return admitted


def _is_duplicate(event: Event, history: History, ended: set[str]) -> bool:
    if event.id == OPENING_FOR_ROUNDS and _is_needless(event, history):
        return True
    known = history.events.get(event.id)
    return known is not None and _is_same(known, event, history.sent_by_others, ended)


def _is_needless(opening: Event, history: History) -> bool:
    return isinstance(opening, TableOpened) and not history.awaits_opening


def _fault_of(row: int, event: Event, known: Event | None, history: History) -> Fault | None:
    if known is not None:
        cause = Message(
            "{event} is already taken by an event with other content.", event=quoted(event.id)
        )
        return Fault(row, "id", cause, is_conflict=True)
    if event.after is not None and event.after not in history.events:
        cause = Message(
            "The book lacks event {event}. Send that one first.", event=quoted(event.after)
        )
        return Fault(row, "after", cause, is_conflict=True)
    if history.awaits_opening:
        if not isinstance(event, TableOpened):
            return Fault(row, "table", never_opened(name_of(stream_of(event))))
        history.awaits_opening = False
    return _join_round(row, event, history) if isinstance(event, RoundEvent) else None


def _join_round(row: int, event: RoundEvent, history: History) -> Fault | None:
    size = history.round_sizes.get(event.round, 0)
    ended_at = history.round_ends.get(event.round)
    if ended_at is None and type(event) in ENDS:
        # A full round can still be ended.
        history.round_ends[event.round] = event.at
    elif size >= MAX_ROUND_EVENTS:
        cause = Message(
            "Round {round} is at the limit of {limit:,} events.",
            round=quoted(event.round),
            limit=MAX_ROUND_EVENTS,
        )
        return Fault(row, "round", cause)
    elif size and type(event) is RoundRebuilt:
        cause = Message("The book already has round {round} as events.", round=quoted(event.round))
        return Fault(row, "round", cause, is_conflict=True)
    elif ended_at and isinstance(event, BetPlaced) and event.at - ended_at > LATE_BET_GRACE:
        cause = Message(
            "Round {round} ended over five minutes before this bet. "
            "Round ids are being reused: give each round of a table its own.",
            round=quoted(event.round),
        )
        return Fault(row, "round", cause, is_conflict=True)
    history.round_sizes[event.round] = size + 1
    return None


def _is_same(known: Event, event: Event, sent_by_others: set[str], ended: set[str]) -> bool:
    known = structs.replace(known, v=event.v, gaming_day=event.gaming_day, seq=0)
    if isinstance(known, CardDealt) and isinstance(event, CardDealt) and known.face_down:
        known.salt = event.salt
        # Otherwise "duplicate" would confirm a stranger's guess at a card that is still hidden.
        if known.id in sent_by_others and known.round not in ended:
            known.card = event.card
    if isinstance(known, _OF_CHIPS) and isinstance(event, _OF_CHIPS):
        known.on_credit = event.on_credit
    if isinstance(known, Exchanged) and isinstance(event, Exchanged):
        # A cage fixes no scale, so a currency may have gained decimals since this was stored.
        code = known.currency or ""
        if Money.of_stored(code, known.amount) == Money.of_stored(code, event.amount):
            known.amount = event.amount
    return encode_sorted(known) == encode_sorted(event)
