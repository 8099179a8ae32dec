"""Disputes as the API gives them."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pitbook.amendments.answers import AmendmentAnswer, InCurrency
from pitbook_domain.answers import AmountText, DayText, TimeText, about

Redactable = Annotated[str | None, about("Null once it has been redacted.")]


class Note(TypedDict):
    text: Redactable
    digest: str
    by: str
    at: TimeText


class DisputeFacts(TypedDict):
    """A dispute without its free text."""

    id: str
    status: Literal["open", "resolved"]
    table: str
    round: str | None
    at: TimeText
    day: DayText
    box: int | None
    player: str | None
    dealer: str | None
    amount: AmountText | None
    currency: str
    supervisor: str | None
    video: str | None
    claim_digest: str
    opened_by: str
    opened_at: TimeText
    opened_day: DayText
    outcome: str | None
    fault: str | None
    reason_digest: str | None
    resolved_by: str | None
    resolved_at: TimeText | None


class Dispute(DisputeFacts):
    claim: Redactable
    reason: Redactable
    notes: list[Note]


class DisputeFile(Dispute):
    amendments: list[AmendmentAnswer]
    cost: Annotated[AmountText, about("What its approved amendments added to `owed`.")]
    other_costs: NotRequired[
        Annotated[list[InCurrency], about("Given where they moved other currencies too.")]
    ]
