"""The events that the book itself adds to a table's or a cage's stream, and reading any event."""

from typing import Any

import msgspec
from msgspec import Struct

from pitbook_domain.events import BoxEvent, Event, RoundEvent, SentEvent
from pitbook_domain.round.dossier import Mark, Setup


class CashierPaid(BoxEvent, tag="cashier_paid", kw_only=True):
    """A payout made away from the table. A negative amount is a repayment."""

    amount: str
    player: str | None = None
    reference: str | None = None
    # Both are given where the payout was booked from a statement.
    source: str | None = None
    reconciliation: str | None = None


Correctable = SentEvent | CashierPaid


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


class RoundAmended(RoundEvent, tag="round_amended", kw_only=True):
    """What an approved amendment does to one round. Its `at` is when the money moved."""

    amendment: str
    changes: list[RoundChange] = msgspec.field(default_factory=list)
    # Given where the round is entered, or where the table's rules or dealer were corrected.
    setup: Setup | None = None
    # Given where corrected cards change which of this round's cards the shoe could not hold.
    impossible: tuple[Mark, ...] | None = None
    # Given where it corrects the shoe in play: how many more, or fewer, of each card are out.
    dealt: dict[str, int] | None = None


class TableAmended(Event, tag="table_amended", kw_only=True):
    """What an approved amendment does to the events outside rounds of a `table` or a `cage`."""

    amendment: str
    changes: list[Correction]
    table: str | None = None
    cage: str | None = None
    # As in `RoundAmended`.
    dealt: dict[str, int] | None = None


_DECODER: msgspec.json.Decoder[Any] = msgspec.json.Decoder(
    Correctable | RoundAmended | TableAmended
)


def read_event(body: bytes, seq: int) -> Event:
    """The event that a stored body holds."""
    event: Event = _DECODER.decode(body)
    event.seq = seq
    return event
