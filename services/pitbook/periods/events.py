"""What is logged of months and of the account map: in their own streams, and in the trail."""

from datetime import date
from typing import ClassVar

from msgspec import UNSET, UnsetType

from pitbook.access.trail import TRAIL, TrailEvent
from pitbook.recording.closed_months import CLOSED, PERIODS, REOPENED
from pitbook_domain.catalogue import Blob, StaffEvent

ACCOUNT_MAPS = "account_maps"


class PeriodEvent(StaffEvent):
    STREAMS: ClassVar[tuple[str, ...]] = (PERIODS, TRAIL)

    month: str


class ClosingProposed(PeriodEvent, tag="closing_proposed"):
    # Of the figures that the proposer put forward.
    fingerprint: str


class ReopeningProposed(PeriodEvent, tag="reopening_proposed"):
    reason_digest: Blob


class ClosingRejected(PeriodEvent, tag="closing_rejected"):
    pass


class ReopeningRejected(PeriodEvent, tag="reopening_rejected"):
    pass


class PeriodReopened(PeriodEvent, tag=REOPENED):
    # The one that no longer stands.
    closing: int
    proposed_by: str


class PeriodClosed(PeriodEvent, tag=CLOSED):
    STREAMS = (PERIODS,)

    closing: int
    proposed_by: str
    # By currency.
    wins: dict[str, str]
    # The earlier months that its adjustments belong to, or arrived in.
    rests_on: list[str]
    bundle_sha256: str
    bundle: Blob
    summary: Blob
    cutoff: Blob


class ClosingNoted(TrailEvent, tag=CLOSED):
    month: str
    closing: int
    proposed_by: str


class PeriodExported(TrailEvent, tag="period_exported"):
    month: str
    file: str
    closing: int | UnsetType = UNSET


class JournalExported(TrailEvent, tag="journal_exported"):
    day: date
    to: date
    file: str


class AccountsMapped(StaffEvent, tag="accounts_mapped"):
    STREAMS = (ACCOUNT_MAPS, TRAIL)

    accounts: dict[str, str]
