"""What chips that change hands outside rounds do to the ledger."""

from pitbook_domain.events import (
    ChipsBought,
    ChipsCashed,
    CreditSent,
    Event,
    FillReceived,
    TableOpened,
)
from pitbook_domain.money import minor
from pitbook_domain.postings import Posting


def posting_of(event: Event) -> Posting | None:
    """Later openers, counts and the drop are no one event's matter: see `counts`."""
    match event:
        case TableOpened(seq=1, chips=str(chips)):
            return _posting(event, "opener", _chips(event.table), "cage", chips)
        case FillReceived():
            return _posting(event, "fill", _chips(event.table), "cage", event.amount)
        case CreditSent():
            return _posting(event, "credit", "cage", _chips(event.table), event.amount)
        case ChipsBought(table=str(table)):
            return _posting(event, "buy_in", f"table:{table}:drop", _chips(table), event.amount)
        case ChipsBought():
            return _posting(event, "buy_in", "cash", "cage", event.amount)
        case ChipsCashed():
            return _posting(event, "cash_out", "cage", "cash", event.amount)
    return None


def _chips(table: str) -> str:
    return f"table:{table}:chips"


def _posting(event: Event, cause: str, debit: str, credit: str, amount: str) -> Posting | None:
    if minor(amount) == 0:
        return None
    player = event.player if isinstance(event, ChipsBought | ChipsCashed) else None
    return Posting(
        event.seq, event.id, cause, debit, credit, minor(amount), event.gaming_day, None, player
    )
