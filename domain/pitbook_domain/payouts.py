"""Whether a cashier may make a payout, as far as the round itself can say."""

from pitbook_domain.events import PayoutMade
from pitbook_domain.money import write_amount
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Bet, Reckoning


def why_not_payable(reckoning: Reckoning, bet: Bet, amount: int) -> str | None:
    """An amount may bring what is due towards zero, and no further."""
    if bet.due is None:
        advice = "Pay once it has ended." if reckoning.status == "open" else "Amend it first."
        return f"The round is {reckoning.status}, so nothing is due yet. {advice}"
    if min(bet.due, 0) <= amount <= max(bet.due, 0):
        return None
    due, asked = (write_amount(abs(n), reckoning.setup.currency) for n in (bet.due, amount))
    if bet.due == 0:
        return f"Nothing is due on box {bet.box}: it has been paid what it is owed."
    if bet.due > 0 and amount > 0:
        return f"Only {due} is due on box {bet.box}, not {asked}."
    if bet.due > 0:
        return f"{due} is still due to box {bet.box}, so there is nothing to repay."
    if amount > 0:
        return f"Box {bet.box} was overpaid by {due}. Only a repayment, a negative amount, is due."
    return f"Box {bet.box} was overpaid by only {due}, not {asked}."


def awaits_dealer(reckoning: Reckoning, bet: Bet) -> bool:
    """Whether the table reports its payouts and has sent none for this bet."""
    if reckoning.setup.payouts != "reported":
        return False
    return not any(
        isinstance(event, PayoutMade) and reckoning.bet(event.box, event.player) is bet
        for event in as_amended(reckoning.dossier).events
    )
