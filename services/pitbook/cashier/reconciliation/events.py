"""What is recorded of a reconciliation. Its id is the topic of each event in its own stream."""

from datetime import date, datetime

from msgspec import UNSET, Struct, UnsetType, field

from pitbook.access.trail import TrailEvent
from pitbook.cashier.reconciliation.model import (
    STREAM,
    Assumed,
    BookingStatus,
    Cursor,
    Outcome,
    Upload,
)
from pitbook_domain.catalogue import Blob, StaffEvent


class ReconciliationEvent(StaffEvent):
    STREAMS = (STREAM,)

    number: int


class ReconciliationStarted(ReconciliationEvent, tag="reconciliation_started"):
    day: date
    table: str | None
    source: str
    upload: Upload
    account: Blob | None
    since: datetime | UnsetType = UNSET
    until: datetime | UnsetType = UNSET
    last_day: date | UnsetType = UNSET
    brand: str | UnsetType = UNSET


class ReconciliationEnded(ReconciliationEvent):
    account: Blob | None
    outcome: Outcome | None


class ReconciliationDone(ReconciliationEnded, tag="reconciliation_done"):
    pass


class ReconciliationFailed(ReconciliationEnded, tag="reconciliation_failed"):
    pass


class ClaimsBooked(ReconciliationEvent, tag="claims_booked"):
    """One step of a booking or, by its status, of a reversal."""

    status: BookingStatus
    payouts: int
    skipped: int
    # By currency.
    amounts: dict[str, str]
    cursor: Cursor | UnsetType = UNSET
    left_due: int | UnsetType = UNSET
    assumed: list[Assumed] | UnsetType = UNSET


class BreaksCleared(ReconciliationEvent, tag="breaks_cleared"):
    """Another statement of the source has the last word on their bets."""

    by: int
    breaks: list[int]


class Carried(Struct):
    """Where a resolution was first recorded, by whom and when."""

    number: int
    by: str
    at: datetime


class BreakResolved(ReconciliationEvent, tag="break_resolved"):
    break_number: int = field(name="break")
    reason: Blob
    amendment: str | None
    carried: Carried | UnsetType = UNSET


class UploadNoted(TrailEvent, tag="statement_uploaded"):
    reconciliation: str
    day: date
    table: str | None
    source: str


class BookingNoted(TrailEvent, tag="statement_booked"):
    reconciliation: str


class ReversalNoted(TrailEvent, tag="booking_reversed"):
    reconciliation: str


class ResolutionNoted(TrailEvent, tag="break_resolved"):
    reconciliation: str
    number: int
