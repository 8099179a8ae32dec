"""The events that the book itself adds to a table's or a cage's stream, and reading any event."""

from typing import Any

import msgspec

from pitbook_domain.events import BoxEvent, Event, SentEvent


class CashierPaid(BoxEvent, tag="cashier_paid", kw_only=True):
    """A payout made away from the table. A negative amount is a repayment."""

    amount: str
    player: str | None = None
    reference: str | None = None
    # Both are given where the payout was booked from a statement.
    source: str | None = None
    reconciliation: str | None = None


_DECODER: msgspec.json.Decoder[Any] = msgspec.json.Decoder(SentEvent | CashierPaid)


def read_event(body: bytes, seq: int) -> Event:
    """The event that a stored body holds."""
    event: Event = _DECODER.decode(body)
    event.seq = seq
    return event
