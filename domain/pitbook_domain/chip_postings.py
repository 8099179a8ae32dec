"""What chips that change hands outside rounds do to the ledger."""

from pitbook_domain.chart import CAGE, CASH, accounts_of
from pitbook_domain.events import (
    ChipsBought,
    ChipsCashed,
    CreditSent,
    Event,
    FillReceived,
    TableOpened,
)
from pitbook_domain.money import Unit, minor
from pitbook_domain.postings import Posting


def posting_of(event: Event) -> Posting | None:
    """Later openers, counts and the drop are no one event's matter: see `counts`."""
    match event:
        case TableOpened(seq=1, chips=str(chips)):
            return _posting(event, "opener", _chips(event.table), CAGE, chips)
        case FillReceived():
            return _posting(event, "fill", _chips(event.table), CAGE, event.amount)
        case CreditSent():
            return _posting(event, "credit", CAGE, _chips(event.table), event.amount)
        case ChipsBought(table=str(table)):
            return _posting(event, "buy_in", accounts_of(table).drop, _chips(table), event.amount)
        case ChipsBought():
            return _posting(event, "buy_in", CASH, CAGE, event.amount)
        case ChipsCashed():
            return _posting(event, "cash_out", CAGE, CASH, event.amount)
    return None


def unit_at_cage(event: Event) -> Unit:
    """A cage has no currency of its own, so each exchange carries its own scale."""
    if not isinstance(event, ChipsBought | ChipsCashed) or event.currency is None:
        raise ValueError(f"{event.type} is no exchange at a cage")
    return Unit.of_stored(event.currency, event.amount)


def _chips(table: str) -> str:
    return accounts_of(table).chips


def _posting(event: Event, cause: str, debit: str, credit: str, amount: str) -> Posting | None:
    if minor(amount) == 0:
        return None
    player = event.player if isinstance(event, ChipsBought | ChipsCashed) else None
    return Posting(
        event.seq, event.id, cause, debit, credit, minor(amount), event.gaming_day, None, player
    )
