"""Reconciliations and their breaks, as they are given out."""

from typing import Annotated, Literal, TypedDict

from pitbook.cashier.reconciliation.model import BookingStatus, Status
from pitbook.files.reading import ReadingAnswer
from pitbook.web.problems import FaultAnswer
from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.matching import BetKind, RowKind


class BreakResolution(TypedDict):
    reason: Annotated[str | None, about("Null once redacted.")]
    amendment: str | None
    by: str
    at: TimeText


class StatementRowAnswer(TypedDict):
    row: int
    table: str
    round: str
    amount: AmountText
    currency: str
    box: int | None
    player: str | None
    reference: str | None


class StatementTotal(TypedDict):
    currency: str
    expected: AmountText
    stated: AmountText
    difference: Annotated[AmountText, about("Stated less expected.")]


class BreakAnswer(StatementTotal):
    number: int
    kind: Literal[BetKind, RowKind]
    table: str
    round: str
    box: int | None
    player: str | None
    rows: Annotated[list[int], about("Numbered as a spreadsheet shows them.")]
    statement: Annotated[list[StatementRowAnswer], about("Those rows, as read.")]
    resolution: BreakResolution | None


class BookedTotal(TypedDict):
    currency: str
    amount: AmountText


class BookingAnswer(TypedDict):
    status: BookingStatus
    by: str
    at: TimeText
    payouts: int
    skipped: Annotated[int, about("Bets that were no longer decided, or no longer there.")]
    totals: list[BookedTotal]


class ReconciliationAnswer(TypedDict):
    id: str
    status: Status
    day: DayText
    table: str | None
    source: str
    started_by: str
    started_at: TimeText
    finished_at: TimeText | None
    superseded_by: str | None
    rows: int | None
    matched: Annotated[int | None, about("The rows that are in no break.")]
    breaks: int | None
    unresolved: int | None
    kinds: dict[str, int]
    totals: list[StatementTotal]
    booking: BookingAnswer | None


class WholeReconciliation(ReconciliationAnswer):
    reading: ReadingAnswer | None
    errors: Annotated[list[FaultAnswer], about("Why it failed.")]


class BookedReconciliation(WholeReconciliation):
    recorded: Annotated[int, about("The payouts that this request recorded.")]
