"""Disputes as the API gives them."""

from typing import Annotated, Literal, NotRequired, TypedDict

from pitbook.amendments.answers import AmendmentAnswer, InCurrency
from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.goodwill import Status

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


class EarlierRound(TypedDict):
    table: str
    round: str | None
    changed_by: str
    changed_at: TimeText


class EarlierResolution(TypedDict):
    outcome: str
    fault: str | None
    reason: Redactable
    resolved_by: str
    resolved_at: TimeText
    reopened_by: str
    reopened_at: TimeText
    reopened_because: Redactable


class Attachment(TypedDict):
    number: int
    file_name: Redactable
    size: Annotated[int, about("In bytes.")]
    digest: str
    redacted: bool
    by: str
    at: TimeText


class Goodwill(TypedDict):
    number: int
    status: Status
    amount: Annotated[AmountText, about("Negative where it takes goodwill back.")]
    currency: str
    reason: Redactable
    proposed_by: str
    proposed_at: TimeText
    decided_by: str | None
    decided_at: TimeText | None


class GoodwillPayout(TypedDict):
    amount: AmountText
    currency: str
    by: str
    at: TimeText


class DisputeHistory(TypedDict):
    earlier_rounds: list[EarlierRound]
    earlier_resolutions: list[EarlierResolution]
    attachments: list[Attachment]
    goodwill: list[Goodwill]
    goodwill_payouts: list[GoodwillPayout]
    goodwill_due: AmountText


class DisputeFile(Dispute, DisputeHistory):
    amendments: list[AmendmentAnswer]
    cost: Annotated[
        AmountText, about("What its approved amendments added to `owed`, and its goodwill.")
    ]
    other_costs: NotRequired[
        Annotated[list[InCurrency], about("Given where they moved other currencies too.")]
    ]
