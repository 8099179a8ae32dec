"""Reconciliations and their breaks, as they are given out."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pitbook.cashier.reconciliation.model import BookingStatus, Status
from pitbook.files.reading import ReadingAnswer
from pitbook.web.problems import FaultAnswer
from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.matching import BetKind, Movement, RowKind, Side
from pitbook_domain.matching.statement import Why


class BreakResolution(TypedDict):
    reason: Annotated[str | None, about("Null once redacted.")]
    amendment: str | None
    by: str
    at: TimeText
    carried_from: Annotated[str | None, about("The superseded reconciliation that first had it.")]


class StatementRowAnswer(TypedDict):
    row: int
    table: str
    round: str
    amount: AmountText
    currency: str
    box: int | None
    player: str | None
    reference: str | None
    kind: Annotated[Movement | None, about("Null in a file that has no kinds.")]
    reverses: str | None
    brand: str | None


class Compared(TypedDict):
    currency: str
    expected: AmountText
    stated: AmountText
    difference: Annotated[AmountText, about("Stated less expected.")]


class StatementTotal(Compared):
    """Of the wins and then of the stakes, which are left out if the statement has none."""

    stakes_expected: NotRequired[AmountText]
    stakes_stated: NotRequired[AmountText]
    stakes_difference: NotRequired[AmountText]


class RowsPassedOver(TypedDict):
    why: Why
    currency: str
    rows: int
    amount: AmountText


class BetAmount(TypedDict):
    table: str
    round: str
    box: int
    player: str | None
    currency: str
    amount: AmountText


class AssumedRow(BetAmount):
    row: int
    payout: Annotated[str | None, about("The reference of the desk's payout.")]


class BreakAnswer(Compared):
    number: int
    kind: Literal[BetKind, RowKind]
    side: Side
    table: Annotated[str, about("Empty if the row names none, and none was found.")]
    round: str
    box: int | None
    player: str | None
    rows: Annotated[list[int], about("Numbered as a spreadsheet shows them.")]
    statement: Annotated[list[StatementRowAnswer], about("Those rows, as read.")]
    resolution: BreakResolution | None
    cleared_by: Annotated[str | None, about("Another of the source's, which took up its bet.")]
    open: Annotated[bool, about("False once resolved or cleared, or if its bet is now square.")]


class BookedTotal(TypedDict):
    currency: str
    amount: AmountText


class ReversalAnswer(TypedDict):
    by: str
    at: TimeText
    payouts: int
    totals: list[BookedTotal]


class PreviewTotal(BookedTotal):
    paid: AmountText
    taken_back: AmountText


class BookingPreview(TypedDict):
    payouts: int
    skipped: int
    left_due: Annotated[int, about("The bets that it would leave underpaid or overpaid.")]
    complete: Annotated[bool, about("False if only the first 10,000 bets were looked at.")]
    totals: list[PreviewTotal]
    items: Annotated[list[BetAmount], about("The first payouts.")]


class BookingAnswer(TypedDict):
    status: BookingStatus
    by: str
    at: TimeText
    payouts: int
    skipped: Annotated[int, about("Bets that were no longer decided, or no longer there.")]
    left_due: Annotated[int, about("The bets that it left underpaid or overpaid.")]
    totals: list[BookedTotal]
    reversal: ReversalAnswer | None


Window = TypedDict("Window", {"from": TimeText | None, "to": TimeText | None})


class ReconciliationAnswer(Window):
    id: str
    status: Status
    day: Annotated[DayText, about("Of a window, its first.")]
    table: str | None
    brand: str | None
    source: str
    started_by: str
    started_at: TimeText
    finished_at: TimeText | None
    superseded_by: str | None
    rows: int | None
    matched: Annotated[int | None, about("The rows that are in no break.")]
    breaks: int | None
    unresolved: int | None
    unchecked: Annotated[int | None, about("Bets that were undecided, so no win was checked.")]
    kinds: dict[str, int]
    totals: list[StatementTotal]
    passed_over: Annotated[list[RowsPassedOver], about("Failed rows, and those of other kinds.")]
    assumed: Annotated[list[AssumedRow], about("The first rows taken for payouts of the desk.")]
    assumed_count: int
    booking: BookingAnswer | None


class WholeReconciliation(ReconciliationAnswer):
    reading: ReadingAnswer | None
    errors: Annotated[list[FaultAnswer], about("Why it failed.")]


class BookedReconciliation(WholeReconciliation):
    recorded: Annotated[int, about("The payouts that this request recorded.")]
