"""What is logged of a dispute, and what the trail says of each step."""

from datetime import date

from pitbook.access.trail import TrailEvent
from pitbook_domain.catalogue import Blob, StaffEvent

# One stream for all; each event's topic is its dispute's id.
DISPUTES = "disputes"


class DisputeEvent(StaffEvent):
    STREAMS = (DISPUTES,)


class DisputeOpened(DisputeEvent, tag="dispute_opened"):
    table: str
    round: str | None
    at: str
    day: date
    box: int | None
    player: str | None
    dealer: str | None
    amount: str | None
    currency: str
    supervisor: str | None
    video: str | None
    claim: Blob
    opened_day: date


class DisputeNoted(DisputeEvent, tag="dispute_noted"):
    note: Blob


class DisputeResolved(DisputeEvent, tag="dispute_resolved"):
    outcome: str
    fault: str | None
    reason: Blob


class OpenedInTrail(TrailEvent, tag="dispute_opened"):
    dispute: str
    table: str
    round: str | None


class NotedInTrail(TrailEvent, tag="dispute_noted"):
    dispute: str


class ResolvedInTrail(TrailEvent, tag="dispute_resolved"):
    dispute: str
    outcome: str
