"""Bets and payouts, as they are given out."""

from typing import Annotated, TypedDict

from pitbook.views.answers import BetAnswer
from pitbook_domain.answers import AmountText, DayText, TimeText, about
from pitbook_domain.round.verdict import Status


class PayableBet(BetAnswer):
    table: str
    round: str
    day: DayText
    at: TimeText
    status: Status


class PayoutReceipt(TypedDict):
    event: Annotated[str, about("What an amendment of this payout names.")]
    reference: str
    table: str
    round: str
    box: int
    player: str | None
    amount: Annotated[AmountText, about("Negative for a repayment.")]
    currency: str
    at: TimeText
    due: Annotated[AmountText | None, about("What is due on the bet now.")]


class AllPaid(TypedDict):
    reference: str
    player: str
    currency: str
    amount: AmountText
    payouts: Annotated[list[PayoutReceipt], about("One for each bet.")]
