"""Balances, transfers and entries, as the API gives them."""

from typing import Annotated, Literal, TypedDict

from pitbook_domain.answers import AmountText, DayText, TimeText, about


class Balance(TypedDict):
    account: str
    currency: str
    balance: Annotated[AmountText, about("Debits less credits.")]
    debits: AmountText
    credits: AmountText


class Movement(TypedDict):
    table: str | None
    cage: str | None
    round: str | None
    event: str
    cause: str
    amount: AmountText
    currency: str
    day: DayText
    posted_day: DayText
    at: TimeText
    box: int | None
    player: str | None


class TransferAnswer(Movement):
    id: Annotated[str, about("It names this transfer for good, also after a rebuild or a restore.")]
    debit: str
    credit: str


class LedgerEntry(Movement):
    """One side of a transfer."""

    transfer: Annotated[str, about("The transfer's `id`.")]
    account: str
    side: Literal["debit", "credit"]
