"""Alerts as the API gives them."""

from typing import Annotated, TypedDict

from pitbook.alerts.raised import Status
from pitbook_domain.alerts.alert import AlertKind
from pitbook_domain.answers import AmountText, TimeText, about


class AlertAmount(TypedDict):
    currency: str
    amount: AmountText


_Span = TypedDict("_Span", {"from": TimeText, "to": TimeText})


class AlertFacts(_Span):
    """An alert without its free text, so a report that quotes it needs no redaction."""

    id: str
    kind: AlertKind
    topic: Annotated[str | None, about("The rank, card or rule.")]
    table: str | None
    dealer: str | None
    player: str | None
    message: str
    seen: Annotated[int, about("How often it happened.")]
    trials: Annotated[int, about("In how many cards, rounds or counts.")]
    amounts: list[AlertAmount]
    rounds: Annotated[str, about("The request that lists its rounds.")]
    status: Status
    raised_at: TimeText
    decided_by: str | None
    decided_at: TimeText | None


class AlertAnswer(AlertFacts):
    """A pattern in play or counts that chance does not explain."""

    reason: Annotated[str | None, about("Null once redacted.")]
    reason_digest: str | None
