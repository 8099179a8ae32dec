"""The events that the book itself adds to a table's or a cage's stream, and reading any event."""

from collections.abc import Iterable
from typing import TypeAlias

import msgspec
from msgspec import Struct

from pitbook_domain.catalogue import (
    FORMAT_VERSION,
    Affects,
    Fields,
    decode,
    decoder_of,
    kinds_of,
    type_of,
    upgraded,
)
from pitbook_domain.events import (
    CAGE,
    TABLE,
    BoxEvent,
    Event,
    RoundEvent,
    SentEvent,
    TableEvent,
    Time,
)
from pitbook_domain.round.dossier import Mark, Setup


class CashierPaid(BoxEvent, tag="cashier_paid", kw_only=True):
    """A payout made away from the table. A negative amount is a repayment."""

    AFFECTS = Affects.PAYMENT

    amount: str
    player: str | None = None
    reference: str | None = None
    # Both are given where the payout was booked from a statement.
    source: str | None = None
    reconciliation: str | None = None


Correctable: TypeAlias = SentEvent | CashierPaid


class Change(Struct, tag_field="op", frozen=True, omit_defaults=True):
    """One change of an approved amendment. The events that it holds are whole, in stored form."""

    @property
    def op(self) -> str:
        return str(self.__struct_config__.tag)


class Replace(Change, tag="replace", frozen=True):
    event: str
    corrected: Correctable


class Strike(Change, tag="strike", frozen=True):
    event: str


class Insert(Change, tag="insert", frozen=True):
    after: str
    inserted: Correctable
    # Outside rounds: the position in the stream after which it takes effect.
    after_seq: int = 0
    # In a round: `after` came before the round began, so this is now its first event.
    first: bool = False


class Enter(Change, tag="enter", frozen=True):
    events: list[Correctable]


class Void(Change, tag="void", frozen=True):
    pass


class Refund(Change, tag="refund", frozen=True):
    pass


class Adjust(Change, tag="adjust", frozen=True):
    box: int
    amount: str
    player: str | None = None


Correction = Replace | Strike | Insert
RoundChange = Correction | Enter | Void | Refund | Adjust


class Began(Struct, frozen=True):
    at: Time
    gaming_day: str


class RoundAmended(RoundEvent, tag="round_amended", kw_only=True):
    """What an approved amendment does to one round. Its `at` is when the money moved."""

    AFFECTS = Affects.HISTORY

    amendment: str
    changes: list[RoundChange] = msgspec.field(default_factory=list)
    # Given where the round is entered, or where the table's rules or dealer were corrected.
    setup: Setup | None = None
    # Given where corrected cards change which of this round's cards the shoe could not hold.
    impossible: tuple[Mark, ...] | None = None
    # Given where it corrects the shoe in play: how many more, or fewer, of each card are out.
    dealt: dict[str, int] | None = None
    # Given where it corrects when the round began.
    began: Began | None = None
    # Given where it separates a later round from this one: when that round began.
    later_began: Time | None = None

    @classmethod
    def upgrade(cls, fields: Fields, _version: int) -> Fields:
        return _with_events_upgraded(fields)


class TableAmended(Event, tag="table_amended", kw_only=True):
    """What an approved amendment does to the events outside rounds of a `table` or a `cage`."""

    STREAMS = (TABLE, CAGE)
    AFFECTS = Affects.HISTORY

    amendment: str
    changes: list[Correction]
    table: str | None = None
    cage: str | None = None
    # As in `RoundAmended`.
    dealt: dict[str, int] | None = None

    @classmethod
    def upgrade(cls, fields: Fields, _version: int) -> Fields:
        return _with_events_upgraded(fields)


class RoundResettled(RoundEvent, tag="round_resettled", kw_only=True):
    """The round was judged again, by this `judge`. Its `at` is when the money moved."""

    AFFECTS = Affects.HISTORY

    judge: int


class GoodwillEvent(TableEvent, kw_only=True):
    """A negative amount takes goodwill back. It is in the dispute's currency."""

    AFFECTS = Affects.NOTHING

    dispute: str
    amount: str
    currency: str
    player: str | None = None


class GoodwillGranted(GoodwillEvent, tag="goodwill_granted", kw_only=True):
    pass


class GoodwillPaid(GoodwillEvent, tag="goodwill_paid", kw_only=True):
    pass


def _with_events_upgraded(amended: Fields) -> Fields:
    for change in amended.get("changes", ()):
        for name in change.keys() & {"corrected", "inserted"}:
            change[name] = upgraded(change[name], Event)
        if "events" in change:
            change["events"] = [upgraded(event, Event) for event in change["events"]]
    return amended


_read_todays = decoder_of(Event)
# A body's keys are sorted, so a decoder of every type must read it twice: first to find its type.
_READ_AS = {type_of(kind): decoder_of(kind) for kind in kinds_of(Event)}


def read_event(body: bytes, seq: int) -> Event:
    """The event that a table's or a cage's stored body holds."""
    # The first step of `decode`, repeated here to save two calls on every event of play.
    try:
        event: Event = _read_todays(body)
        if event.v != FORMAT_VERSION:
            event = decode(body, Event)
    except msgspec.ValidationError:
        event = decode(body, Event)
    event.seq = seq
    return event


def read_events(stored: Iterable[tuple[str, bytes, int]]) -> list[Event]:
    """As `read_event` but quicker, given each body between its type and its position."""
    events = []
    for name, body, seq in stored:
        try:
            event: Event = _READ_AS[name](body)
            if event.v != FORMAT_VERSION:
                event = decode(body, Event)
        except (msgspec.ValidationError, KeyError):
            event = decode(body, Event)
        event.seq = seq
        events.append(event)
    return events
