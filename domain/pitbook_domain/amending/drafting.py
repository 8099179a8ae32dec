"""Checking asked changes against the events that they name, and spelling them out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import cast

import msgspec

from pitbook_domain import book_events as stored
from pitbook_domain.admission.history import ENDS
from pitbook_domain.admission.screening import Screening
from pitbook_domain.admission.shape import shape_event
from pitbook_domain.amending import asked
from pitbook_domain.amending.asked import Asked, ChangeError, Fields
from pitbook_domain.corrections import apply, place_of
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.events import (
    BOOK_FIELDS,
    SENT_TYPES,
    BetPlaced,
    Event,
    RoundEvent,
    TableOpened,
)
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.money import Unit, unit_of

# Staff tell of what has happened, so a time may be ahead only as far as two clocks differ.
MAX_AHEAD = timedelta(minutes=5)

_PLACES = {"table": Message("Table"), "cage": Message("Cage"), "round": Message("Round")}


@dataclass
class Draft:
    """One amendment's changes to one round, or to a stream's events outside rounds."""

    amendment: str
    # `table` or `cage`, and `round` if there is one: what every event made here must say.
    place: dict[str, str]
    # The table's unit, or a new table's code. None at a cage, where each event names its own.
    currency: Unit | str | None
    calendar: Calendar
    now: datetime
    # As earlier amendments have corrected them. Each change is applied as it is drafted.
    events: list[Event]
    # Ids that a new event may not take, besides those of `events`.
    taken: set[str] = field(default_factory=set)
    # Outside rounds: the events of rounds that the changes name.
    of_rounds: dict[str, RoundEvent] = field(default_factory=dict)
    # In a round: the events from before it that the changes name. An insert after one comes first.
    earlier: dict[str, Event] = field(default_factory=dict)
    # Outside rounds: where each inserted event takes effect, by its id.
    positions: dict[str, int] = field(default_factory=dict)
    _made: int = 0
    # The events of an `enter`, which join `events` only once all are drafted.
    _entered: list[Event] = field(default_factory=list)

    def spell_out(self, changes: list[Asked]) -> list[stored.RoundChange]:
        self.taken |= {event.id for event in self.events}
        drafted = []
        for row, change in enumerate(changes, 1):
            try:
                drafted.append(self._spell_out(change))
            except FieldError as error:
                raise ChangeError(row, error.message, error.field) from None
            apply(drafted[-1], self.events, 0, self.positions)
        return drafted

    def _spell_out(self, change: Asked) -> stored.RoundChange:
        match change:
            case asked.AskedReplace():
                return self._replace(change)
            case asked.AskedStrike():
                return self._strike(change)
            case asked.AskedInsert():
                return self._insert(change)
            case _ if "round" not in self.place:
                raise FieldError(Message("This change is made to a round. Give `round`."), "op")
            case asked.AskedSeparate():
                raise FieldError(Message("`separate` is an amendment's only change."), "op")
            case asked.AskedEnter():
                return self._enter(change)
            case asked.AskedAdjust():
                return stored.Adjust(change.box, self._signed(change), change.player)
        return stored.Void() if isinstance(change, asked.AskedVoid) else stored.Refund()

    def _replace(self, change: asked.AskedReplace) -> stored.Replace:
        event = self._named(change.event, "event")
        was = _as_sent(event)
        with _within("with"):
            for name in ("id", "type"):
                if change.fields.get(name, was[name]) != was[name]:
                    raise FieldError(
                        Message("It cannot change. Strike the event and insert one."), name
                    )
            if isinstance(event, stored.CashierPaid):
                corrected: Event = self._cashiers_payout(event, change.fields)
            else:
                corrected = self._admit(was | change.fields, event.at)
        if corrected.at == event.at:
            corrected.gaming_day = event.gaming_day
        return stored.Replace(event.id, corrected)

    def _strike(self, change: asked.AskedStrike) -> stored.Strike:
        event = self._named(change.event, "event")
        if isinstance(event, TableOpened) and event.seq == 1:
            raise FieldError(
                Message("A table's first opening can be replaced, but not struck."), "event"
            )
        return stored.Strike(event.id)

    def _insert(self, change: asked.AskedInsert) -> stored.Insert:
        if change.after in self.earlier and place_of(change.after, self.events) is None:
            return self._insert_first(change)
        anchor = self.of_rounds.get(change.after) or self._named(change.after, "after")
        with _within("with"):
            event = self._new(change.fields, anchor.at)
        if "round" in self.place:
            return stored.Insert(anchor.id, event)
        position = self.positions[event.id] = self.positions.get(anchor.id, anchor.seq)
        return stored.Insert(anchor.id, event, position)

    def _insert_first(self, change: asked.AskedInsert) -> stored.Insert:
        anchor = self.earlier[change.after]
        with _within("with"):
            event = self._new(change.fields, (self.events[0] if self.events else anchor).at)
        return stored.Insert(anchor.id, event, first=True)

    def _enter(self, change: asked.AskedEnter) -> stored.Enter:
        if self.taken:
            raise FieldError(
                Message("`enter` is for a round that the book lacks, and comes first."), "op"
            )
        events: list[stored.Correctable] = []
        for number, fields in enumerate(change.events):
            with _within(f"events[{number}]"):
                events.append(self._new(fields, events[-1].at if events else self.now))
                self._entered.append(events[-1])
        if not any(isinstance(event, ENDS) for event in events):
            events.append(self._new({"type": "round_ended"}, events[-1].at))
        return stored.Enter(events)

    def _named(self, event_id: str, field: str) -> Event:
        place = place_of(event_id, self.events)
        if place is not None:
            if isinstance(self.events[place], stored.GoodwillEvent):
                raise FieldError(Message("Goodwill is taken back on its dispute."), field)
            return self.events[place]
        if elsewhere := self.of_rounds.get(event_id):
            cause = Message(
                "Event {event} is part of round {round}. Give that round.",
                event=quoted(event_id),
                round=quoted(elsewhere.round),
            )
            raise FieldError(cause, field)
        kind, name = list(self.place.items())[-1]
        cause = Message(
            "{kind} {name} has no event {event}, or it has been struck.",
            kind=_PLACES[kind],
            name=quoted(name),
            event=quoted(event_id),
        )
        raise FieldError(cause, field)

    def _new(self, fields: Fields, at: datetime) -> stored.Correctable:
        self._made += 1
        defaults = {"id": f"{self.amendment}.{self._made}", "at": at.isoformat()}
        event = self._admit(defaults | fields, at)
        if event.id in self.taken:
            cause = Message("{event} is taken. Leave `id` out.", event=quoted(event.id))
            raise FieldError(cause, "id")
        self.taken.add(event.id)
        return event

    def _admit(self, fields: Fields, known_time: datetime) -> Event:
        """An event in stored form, held to the same checks as one that a table sends."""
        kind = SENT_TYPES.get(str(fields.get("type")))
        if kind and issubclass(kind, RoundEvent) != ("round" in self.place):
            outside = Message("{type} happens only outside rounds.", type=fields["type"])
            inside = Message("{type} happens only in a round.", type=fields["type"])
            raise FieldError(outside if "round" in self.place else inside, "type")
        given = {name: value for name, value in fields.items() if value is not None}
        for name in _PLACES:
            if given.get(name, self.place.get(name)) != self.place.get(name):
                raise FieldError(Message("An amendment cannot move an event elsewhere."), name)
        event = shape_event(given | self.place)
        if event.at != known_time and event.at > self.now + MAX_AHEAD:
            raise FieldError(Message("That time has not come yet."), "at")
        currencies = {self.place["table"]: self.currency} if self.currency else {}
        screening = Screening(currencies, self.calendar, self.now, self._stakes_of)
        _, faults = screening.screen([(1, event)])
        if faults:
            raise FieldError(faults[0].message, faults[0].field)
        return event

    def _stakes_of(self, _table: str, _round: str) -> list[Event]:
        return self.events or self._entered

    def _cashiers_payout(self, event: stored.CashierPaid, fields: Fields) -> Event:
        now = {"box": event.box, "player": event.player, "amount": event.amount}
        if other := sorted(fields.keys() - now.keys()):
            cause = Message(
                "Only the box, player and amount of a cashier's payout can be corrected."
            )
            raise FieldError(cause, other[0])
        change = cast("asked.AskedAdjust", asked.read_changes([now | fields | {"op": "adjust"}])[0])
        amount = self._signed(change)
        return msgspec.structs.replace(
            event, box=change.box, player=change.player, amount=amount, seq=0
        )

    def _signed(self, change: asked.AskedAdjust) -> str:
        """An amount in its bettor's currency."""
        unit = self.currency if isinstance(self.currency, Unit) else unit_of(self.currency or "")
        stakes = (e for e in self.events if type(e) is BetPlaced and e.box == change.box)
        first = next((stake for stake in stakes if change.player in (None, stake.player)), None)
        if first is not None and first.currency is not None:
            unit = Unit.of_stored(first.currency, first.amount)
        amount = unit.read(change.amount.removeprefix("+"), signed=True)
        if amount == 0:
            raise FieldError(Message("It must not be zero."), "amount")
        return unit.write(amount)


def _as_sent(event: Event) -> Fields:
    fields: Fields = msgspec.to_builtins(event)
    return {name: value for name, value in fields.items() if name not in BOOK_FIELDS}


@contextmanager
def _within(name: str) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        raise error.within(name) from None
