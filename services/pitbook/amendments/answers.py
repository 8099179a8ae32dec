"""Amendments, their previews and a round's replay, as they are given out."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pitbook.views.answers import ReplayStep, RoundAnswer, TableCount
from pitbook_domain.amending.asked import OPS
from pitbook_domain.answers import AmountText, TimeText, about

AmendmentStatus = Literal["proposed", "approved", "rejected", "withdrawn"]

# `from` cannot be written as a field of a class.
Span = TypedDict("Span", {"from": TimeText | None, "to": TimeText | None})


class InCurrency(TypedDict):
    currency: str
    amount: AmountText


class AmendmentAnswer(Span):
    id: str
    status: AmendmentStatus
    table: str | None
    cage: str | None
    round: str | None
    shoe: str | None
    dispute: str | None
    changes: Annotated[list[dict[str, Any]], about(f"Each has an `op`: {', '.join(OPS)}.")]
    currency: str | None
    difference: Annotated[AmountText | None, about("The change in what is owed in `currency`.")]
    other_differences: NotRequired[
        Annotated[list[InCurrency], about("Given where it reaches bets in other currencies.")]
    ]
    reason: Annotated[str | None, about("Null once redacted.")]
    proposed_by: str
    proposed_at: TimeText
    decided_by: str | None
    decided_at: TimeText | None
    rejection: str | None
    rounds: int
    applied: Annotated[int, about("The rounds amended so far.")]
    applying: bool


class SumsAnswer(TypedDict):
    rounds: int
    staked: AmountText
    owed_before: AmountText
    owed_after: AmountText
    difference: AmountText
    paid: AmountText
    due: AmountText


class AffectedPlayer(SumsAnswer):
    player: str | None
    currency: NotRequired[Annotated[str, about("Left out where it is the amendment's.")]]


class AffectedPlayerPage(TypedDict):
    items: list[AffectedPlayer]
    next: str | None
    made_at: Annotated[TimeText, about("When `paid` and `due` were read.")]


class CurrencyImpact(SumsAnswer):
    currency: str


class ImpactAnswer(CurrencyImpact):
    other_currencies: NotRequired[
        Annotated[list[CurrencyImpact], about("Given where it reaches bets in other currencies.")]
    ]
    left_open: int
    player_count: int
    players: list[AffectedPlayer]


class AmendedSide(TypedDict):
    rounds: list[RoundAnswer]
    counts: list[TableCount]


class AmendmentPreview(TypedDict):
    before: AmendedSide
    after: AmendedSide
    impact: Annotated[ImpactAnswer | None, about("Null at a cage.")]


class PreviewedAmendment(AmendmentAnswer, AmendmentPreview):
    pass


class AmendedRound(TypedDict):
    """A round has one for the table's currency, and one for each other that it has."""

    round: str
    currency: NotRequired[Annotated[str, about("Left out where it is the amendment's.")]]
    status_before: str | None
    status_after: str
    owed_before: AmountText | None
    owed_after: AmountText | None


class AmendedCounts(TypedDict):
    before: list[TableCount]
    after: list[TableCount]


class AmendmentOfDay(AmendmentAnswer):
    """An approved amendment, with what it did to one gaming day."""

    touched: list[AmendedRound]
    counts: AmendedCounts


class StepAnswer(ReplayStep):
    sender: str
    recorded_at: TimeText


class ReplayAnswer(TypedDict):
    steps: list[StepAnswer]
    total: int
    next: Annotated[int | None, about("The next page's `start`.")]
