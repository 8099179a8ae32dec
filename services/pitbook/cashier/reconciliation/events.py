"""What is recorded of a reconciliation. Its id is the topic of each event in its own stream."""

from datetime import date

from msgspec import field

from pitbook.access.trail import TrailEvent
from pitbook.cashier.reconciliation.model import STREAM, BookingStatus, Outcome, Upload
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


class ReconciliationEnded(ReconciliationEvent):
    account: Blob | None
    outcome: Outcome | None


class ReconciliationDone(ReconciliationEnded, tag="reconciliation_done"):
    pass


class ReconciliationFailed(ReconciliationEnded, tag="reconciliation_failed"):
    pass


class ClaimsBooked(ReconciliationEvent, tag="claims_booked"):
    """One page of claims."""

    status: BookingStatus
    payouts: int
    skipped: int
    # By currency.
    amounts: dict[str, str]


class BreakResolved(ReconciliationEvent, tag="break_resolved"):
    break_number: int = field(name="break")
    reason: Blob
    amendment: str | None


class UploadNoted(TrailEvent, tag="statement_uploaded"):
    reconciliation: str
    day: date
    table: str | None
    source: str


class BookingNoted(TrailEvent, tag="statement_booked"):
    reconciliation: str


class ResolutionNoted(TrailEvent, tag="break_resolved"):
    reconciliation: str
    number: int
