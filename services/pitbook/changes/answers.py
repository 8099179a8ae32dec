"""Changes as readers and webhooks get them. They are stored in this shape, so only add to it."""

from typing import Annotated, Literal, TypedDict, get_args

from pitbook_domain.answers import AmountText, DayText, TimeText, about

ChangeType = Literal[
    "round.settled",
    "round.held",
    "round.resettled",
    "bet.due",
    "payout.made",
    "dispute.opened",
    "dispute.resolved",
    "amendment.approved",
    "reconciliation.done",
    "report.issued",
    "report.stale",
    "alert.raised",
    "period.closed",
]
TYPES: tuple[ChangeType, ...] = get_args(ChangeType)


class ChangedSums(TypedDict):
    """A round's sums in one currency. `owed` and `due` are null while it is held."""

    currency: str
    staked: AmountText
    owed: AmountText | None
    paid: AmountText
    due: AmountText | None


class ChangeData(TypedDict, total=False):
    """Names the thing and gives its main figures. Which fields it has depends on the type."""

    id: str
    table: str | None
    cage: str
    round: str | None
    day: DayText
    status: str
    box: int | None
    player: str | None
    brand: str | None
    currency: str
    staked: AmountText
    owed: AmountText | None
    paid: AmountText
    due: AmountText | None
    other_currencies: list[ChangedSums]
    payouts: Annotated[str, about("The table's `payouts`: `reported`, `assumed` or `cashier`.")]
    by: Annotated[str, about("Who made a payout: `dealer` or `cashier`.")]
    amount: AmountText | None
    reference: str | None
    reconciliation: str | None
    dispute: str | None
    outcome: str | None
    rounds: int
    differences: Annotated[dict[str, AmountText], about("By currency.")]
    rows: int
    matched: int
    breaks: int
    version: int
    complete: bool
    win: Annotated[dict[str, AmountText], about("By currency.")]
    kind: str
    dealer: str | None


class Change(TypedDict):
    id: Annotated[str, about("The same whenever this change is read or delivered.")]
    type: ChangeType
    at: Annotated[TimeText, about("When the book made the change.")]
    data: ChangeData


class ChangeFeed(TypedDict):
    """The changes that follow a cursor."""

    items: list[Change]
    next: Annotated[str, about("The `cursor` from which to go on. It is never null.")]
