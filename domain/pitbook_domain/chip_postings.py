"""What chips that change hands outside rounds do to the ledger."""

from pitbook_domain.chart import CAGE, CASH, DEPOSITS, MARKERS, accounts_of
from pitbook_domain.events import (
    ChipsBought,
    ChipsCashed,
    CreditSent,
    DepositMade,
    DepositReturned,
    Event,
    Exchanged,
    FillReceived,
    MarkerRepaid,
    TableOpened,
)
from pitbook_domain.money import Unit, minor
from pitbook_domain.postings import Posting


def postings_of(event: Event) -> list[Posting]:
    """A marker at a table is counted with the drop, which is all cash, so it is taken out again."""
    postings = [posting_of(event)]
    if isinstance(event, ChipsBought) and event.table is not None and event.on_credit:
        postings.append(_posting(event, "marker", MARKERS, CASH, event.amount))
    return [posting for posting in postings if posting]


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
            return _posting(event, "buy_in", _tendered(event), CAGE, event.amount)
        case ChipsCashed():
            return _posting(event, "cash_out", CAGE, _tendered(event), event.amount)
        case MarkerRepaid():
            return _posting(event, "marker_repaid", CASH, MARKERS, event.amount)
        case DepositMade():
            return _posting(event, "deposit", _tendered(event), DEPOSITS, event.amount)
        case DepositReturned():
            return _posting(event, "deposit_returned", DEPOSITS, _tendered(event), event.amount)
    return None


def unit_at_cage(event: Event) -> Unit:
    """A cage has no currency of its own, so each exchange carries its own scale."""
    if not isinstance(event, Exchanged) or event.currency is None:
        raise ValueError(f"{event.type} is no exchange at a cage")
    return Unit.of_stored(event.currency, event.amount)


def _tendered(event: Exchanged) -> str:
    if isinstance(event, ChipsBought | ChipsCashed):
        return MARKERS if event.on_credit else CASH
    return MARKERS if event.tender == "marker" else CASH


def _chips(table: str) -> str:
    return accounts_of(table).chips


def _posting(event: Event, cause: str, debit: str, credit: str, amount: str) -> Posting | None:
    if minor(amount) == 0:
        return None
    player = event.player if isinstance(event, Exchanged) else None
    return Posting(
        event.seq, event.id, cause, debit, credit, minor(amount), event.gaming_day, None, player
    )
