"""What the routes for reports, the audit log and redaction answer."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pitbook.compliance.document.ranges import RANGE_TOTALS
from pitbook.compliance.document.section import Kind, Section
from pitbook.compliance.sections import HEAD, SECTIONS
from pitbook.log.paging import Page
from pitbook_domain.answers import AmountText, DayText, TimeText, about

State = Literal["missing", "issuing", "failed", "stale", "provisional", "restated", "issued"]


class ReportDay(TypedDict):
    day: DayText
    state: State
    version: int | None
    stale: bool
    failure: str | None


class ReportVersion(TypedDict):
    day: DayText
    version: int
    issued_at: TimeText
    issued_by: str
    complete: Annotated[bool, about("Whether the gaming day had ended.")]
    stale: bool
    superseded: bool
    win: Annotated[dict[str, AmountText], about("By currency.")]
    sha256: Annotated[str, about("Of the signed ZIP.")]


class ReportVersions(ReportDay, Page[ReportVersion]):
    """Where a day's report stands, and a page of its versions."""


class AuditEntry(TypedDict):
    seq: int
    at: TimeText
    user: str
    action: str
    details: dict[str, Any]


class Staying(TypedDict):
    """Something about a player that redaction leaves, and why."""

    what: str
    message: str


class Redaction(TypedDict):
    redacted: Annotated[list[str], about("The digests now blanked.")]
    stays: NotRequired[Annotated[list[Staying], about("Given for a player.")]]


_TYPES: dict[Kind, Any] = {
    "text": str,
    "list": list[str],
    "integer": int,
    "amount": AmountText,
    "ratio": float,
    "day": DayText,
    "moment": TimeText,
    "flag": bool,
    "facts": dict[str, Any],
}


def _shape(name: str, fields: dict[str, Any], *, total: bool = False) -> Any:
    # A report requires no field, as a version from before a section or a column was added lacks it.
    return TypedDict(name, fields, total=total)  # type: ignore[operator]


def _rows_of(section: Section) -> Any:
    fields = {name: _TYPES[column.kind] | None for name, column in section.columns.items()}
    return list[_shape(f"Report{section.name.title().replace('_', '')}Row", fields)]  # type: ignore[misc]


DailyReport = _shape(
    "DailyReport",
    {name: _TYPES[column.kind] for name, column in HEAD.columns.items()}
    | {"not_modelled": Annotated[list[str], about("Tables whose theoretical win leaves bets out.")]}
    | {"stale": Annotated[bool, about("Given in a range, for a day that has changed since.")]}
    | {name: _rows_of(section) for name, section in SECTIONS.items()},
)
DailyReportPage = _shape(
    "DailyReportPage",
    {
        "items": list[DailyReport],  # type: ignore[valid-type]
        "next": str | None,
        "range_totals": _rows_of(RANGE_TOTALS),
        "stale_days": list[DayText],
    },
    total=True,
)
