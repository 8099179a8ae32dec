"""What the routes for months and the journal answer."""

from typing import Annotated, Literal, TypedDict

from pitbook.periods.adjustments import Cause
from pitbook.periods.blockers import Code
from pitbook.periods.state import Status
from pitbook_domain.answers import AmountText, DayText, TimeText, about


class PeriodBlocker(TypedDict):
    code: Code
    message: str
    day: DayText | None
    table: str | None
    id: Annotated[str | None, about("Of the round, the amendment or the reconciliation.")]


class PeriodFigures(TypedDict):
    currency: str
    drop: AmountText | None
    win: Annotated[AmountText, about("The ledger's, for the month's own days.")]
    counted_win: AmountText | None
    hold: Annotated[float | None, about("Counted win over drop: 0.2 is 20%.")]
    variance: Annotated[AmountText | None, about("Counted win less play, at tracked tables.")]


class PeriodTotal(PeriodFigures):
    adjustments: Annotated[AmountText, about("What adjustments of earlier months add to the win.")]
    adjusted_win: AmountText


class PeriodTable(PeriodFigures):
    table: str


class PeriodDay(PeriodFigures):
    day: DayText


class PriorPeriodAdjustment(TypedDict):
    month: Annotated[str, about("The closed month that it belongs to.")]
    day: DayText
    table: str
    round: Annotated[str | None, about("Given where it is one round's.")]
    cause: Cause
    amendment: str | None
    by: Annotated[str, about("Who approved or sent it.")]
    posted_day: Annotated[DayText, about("The gaming day on which it reached the book.")]
    currency: str
    drop: AmountText
    win: AmountText
    variance: AmountText


class PeriodProposal(TypedDict):
    to: Literal["close", "reopen"]
    by: str
    at: TimeText
    stale: Annotated[bool, about("The figures have changed since, so it cannot be approved.")]


class PeriodClosing(TypedDict):
    closing: int
    proposed_by: str
    approved_by: str
    at: TimeText
    stands: Annotated[bool, about("False once the month has been reopened.")]
    win: Annotated[dict[str, AmountText], about("By currency.")]
    sha256: Annotated[str, about("Of the signed ZIP.")]


class PeriodState(TypedDict):
    month: str
    status: Status


class PeriodAnswer(PeriodState):
    first_day: DayText
    last_day: DayText
    closing: Annotated[int | None, about("The closing whose figures these are.")]
    summary: str
    blockers: list[PeriodBlocker]
    totals: list[PeriodTotal]
    tables: list[PeriodTable]
    days: list[PeriodDay]
    prior_period_adjustments: list[PriorPeriodAdjustment]
    proposal: PeriodProposal | None
    closings: list[PeriodClosing]


class PeriodStep(TypedDict):
    action: str
    by: str
    at: TimeText
    closing: int | None
    reason: Annotated[str | None, about("Of a proposal to reopen; null once redacted.")]


class JournalLine(TypedDict):
    account: Annotated[str, about("The casino's own name for it.")]
    debit: AmountText
    credit: AmountText


class JournalEntry(TypedDict):
    date: Annotated[DayText, about("`day` or `posted_day`, as `by` asked.")]
    day: DayText
    posted_day: DayText
    currency: str
    description: str
    lines: list[JournalLine]


class AccountMap(TypedDict):
    accounts: Annotated[dict[str, str], about("The casino's names, by Pitbook's.")]
