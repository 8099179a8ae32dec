"""What is logged of a dispute, and what the trail says of each step."""

from datetime import date

from pitbook.access.trail import TrailEvent
from pitbook_domain.catalogue import Blob, StaffEvent
from pitbook_domain.goodwill import Decision

# One stream for all; each event's topic is its dispute's id.
DISPUTES = "disputes"


class DisputeEvent(StaffEvent):
    STREAMS = (DISPUTES,)


class AboutPlay(DisputeEvent):
    table: str
    round: str | None
    at: str
    day: date
    box: int | None
    player: str | None
    dealer: str | None
    amount: str | None
    currency: str


class DisputeOpened(AboutPlay, tag="dispute_opened"):
    supervisor: str | None
    video: str | None
    claim: Blob
    opened_day: date


class DisputeTied(AboutPlay, tag="dispute_tied"):
    """It is about this play, in place of what it was about."""


class DisputeNoted(DisputeEvent, tag="dispute_noted"):
    note: Blob


class DisputeResolved(DisputeEvent, tag="dispute_resolved"):
    outcome: str
    fault: str | None
    reason: Blob


class DisputeReopened(DisputeEvent, tag="dispute_reopened"):
    reason: Blob


class DisputeAttached(DisputeEvent, tag="dispute_attached"):
    file: Blob
    file_name: Blob
    size: int


class GoodwillProposed(DisputeEvent, tag="goodwill_proposed"):
    amount: str
    currency: str
    reason: Blob


class GoodwillDecided(DisputeEvent, tag="goodwill_decided"):
    """Of the latest proposal: a dispute has only one undecided at a time."""

    status: Decision
    amount: str


class GoodwillPaidOut(DisputeEvent, tag="goodwill_paid"):
    amount: str
    currency: str


class OpenedInTrail(TrailEvent, tag="dispute_opened"):
    dispute: str
    table: str
    round: str | None


class NotedInTrail(TrailEvent, tag="dispute_noted"):
    dispute: str


class ResolvedInTrail(TrailEvent, tag="dispute_resolved"):
    dispute: str
    outcome: str


class TiedInTrail(TrailEvent, tag="dispute_tied"):
    dispute: str
    table: str
    round: str | None


class ReopenedInTrail(TrailEvent, tag="dispute_reopened"):
    dispute: str


class AttachedInTrail(TrailEvent, tag="dispute_attached"):
    dispute: str


class GoodwillInTrail(TrailEvent):
    dispute: str
    amount: str
    currency: str


class ProposalInTrail(GoodwillInTrail, tag="goodwill_proposed"):
    pass


class DecisionInTrail(GoodwillInTrail, tag="goodwill_decided"):
    outcome: Decision


class PayoutInTrail(GoodwillInTrail, tag="goodwill_paid"):
    pass
