"""What is logged of reports and their settings: in their own stream, and in the trail."""

from datetime import date

from msgspec import UNSET, UnsetType, field

from pitbook.access.trail import TrailEvent
from pitbook_domain.catalogue import Blob, StaffEvent

# One stream for all days.
REPORTS = "reports"


class ReportEvent(StaffEvent):
    """Its topic is its day."""

    STREAMS = (REPORTS,)

    day: date


class ReportRequested(ReportEvent, tag="report_requested"):
    pass


class ReportFailed(ReportEvent, tag="report_failed"):
    cause: str


class ReportAnswered(ReportEvent):
    # The position of the last request that it answers.
    answers: int
    fingerprint: str


class ReportUnchanged(ReportAnswered, tag="report_unchanged"):
    pass


class ReportIssued(ReportAnswered, tag="report_issued"):
    version: int
    issued_at: str
    complete: bool
    # By currency.
    wins: dict[str, str]
    bundle_sha256: str
    bundle: Blob
    summary: Blob
    baseline: Blob = field(name="basis")


class RequestNoted(TrailEvent, tag="report_requested"):
    day: date
    to: date | UnsetType = UNSET


class IssueNoted(TrailEvent, tag="report_issued"):
    day: date
    version: int


class FailureNoted(TrailEvent, tag="report_failed"):
    day: date
    cause: str


class CalendarChanged(TrailEvent, tag="calendar_changed"):
    first_day: date
    timezone: str
    day_starts: str


class ThresholdsChanged(TrailEvent, tag="thresholds_changed"):
    first_day: date
    large_cash: str
    large_cash_inclusive: str
    large_cash_tenders: str
    large_win: str


class ReportExported(TrailEvent, tag="report_exported"):
    day: date
    file: str
    # The one for a day's report, the other for a range.
    version: int | UnsetType = UNSET
    to: date | UnsetType = UNSET
