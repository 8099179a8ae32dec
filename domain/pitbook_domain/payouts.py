"""The rules for paying away from the table: how much, when, and what counts as booked."""

from collections.abc import Iterable
from datetime import timedelta
from math import ceil

from pitbook_domain.book_events import CashierPaid, RoundAmended
from pitbook_domain.errors import Message, term
from pitbook_domain.events import CardDealt, Event, PayoutMade, TableClosed
from pitbook_domain.matching import Claim, still_to_book
from pitbook_domain.money import Money, Unit
from pitbook_domain.postings import BetKey
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.units import bets_by_unit

# How long after a round's end the dealer's own payout may still be on its way.
DEALER_WAIT = timedelta(minutes=1)


def why_not_payable(reckoning: Reckoning, bet: Bet, amount: int) -> str | None:
    """An amount may bring what is due towards zero, and no further."""
    if bet.due is None:
        status = term(reckoning.status)
        if reckoning.status == "open":
            return Message(
                "The round is {status}, so nothing is due yet. Pay once it has ended.",
                status=status,
            )
        return Message(
            "The round is {status}, so nothing is due yet. Amend it first.", status=status
        )
    if min(bet.due, 0) <= amount <= max(bet.due, 0):
        return None
    unit = bet.unit or reckoning.setup.unit
    due, asked = (Money(abs(n), unit).decimal for n in (bet.due, amount))
    if bet.due == 0:
        return Message(
            "Nothing is due on box {box}: it has been paid what it is owed.", box=bet.box
        )
    if bet.due > 0 and amount > 0:
        return Message(
            "Only {due} is due on box {box}, not {asked}.", due=due, box=bet.box, asked=asked
        )
    if bet.due > 0:
        return Message(
            "{due} is still due to box {box}, so there is nothing to repay.", due=due, box=bet.box
        )
    if amount > 0:
        return Message(
            "Box {box} was overpaid by {due}. Only a repayment, a negative amount, is due.",
            box=bet.box,
            due=due,
        )
    return Message(
        "Box {box} was overpaid by only {due}, not {asked}.", box=bet.box, due=due, asked=asked
    )


def awaits_dealer(reckoning: Reckoning, bet: Bet) -> bool:
    """Whether the table reports its payouts and has sent none for this bet."""
    if reckoning.setup.payouts != "reported":
        return False
    return not any(
        isinstance(event, PayoutMade)
        and event.box == bet.box
        and reckoning.bet(event.box, event.player) is bet
        for event in as_amended(reckoning.dossier).events
    )


def wait_starts_at(reckoning: Reckoning, bet: Bet, amount: int) -> int | None:
    """The `seq` of the round's end, if a payout of the dealer's could still pay this bet twice."""
    dossier, verdict = reckoning.dossier, reckoning.verdict
    if amount < 0 or dossier.abandoned or isinstance(dossier.events[0], RoundAmended):
        return None
    if not awaits_dealer(reckoning, bet):
        return None
    return verdict.ended or min(remedy.seq for remedy in verdict.remedies or ())


def why_wait(round: str, left: timedelta, since_end: Iterable[Event]) -> str | None:
    """The wait is over when no time is `left`, or once the table has dealt again or closed."""
    if left <= timedelta() or any(
        isinstance(event, TableClosed) or (isinstance(event, CardDealt) and event.round != round)
        for event in since_end
    ):
        return None
    return Message(
        "The round has just ended, and the dealer's own payout may still be on "
        "its way. Try again in {seconds} s, or once the table has dealt again or "
        "closed.",
        seconds=ceil(left.total_seconds()),
    )


def booked_by(reckoning: Reckoning, source: str, unit: Unit) -> dict[BetKey, int]:
    """For each decided bet in this unit, what the source has booked and cashiers have paid.

    It and `payouts_to_book` are offered to programs. Booking itself keeps those two sums apart.
    """
    bets = bets_by_unit(reckoning.bets, reckoning.setup.unit).get(unit, ())
    booked = {(bet.box, bet.player): 0 for bet in bets if bet.owed is not None}
    holders = reckoning.holders
    for event in as_amended(reckoning.dossier).events:
        if isinstance(event, CashierPaid) and event.source in (None, source):
            bet = (event.box, holders.get(event.box) if event.player is None else event.player)
            if bet in booked:
                booked[bet] += unit.exactly(event.amount) or 0
    return booked


def payouts_to_book(claim: Claim, booked: dict[BetKey, int]) -> dict[int, int] | None:
    """By box. None if the claim no longer fits: a bet is gone, undecided or in another unit."""
    player = claim.bets[0].player
    if any((bet.box, player) not in booked for bet in claim.bets):
        return None
    return still_to_book(claim, {bet.box: booked[bet.box, player] for bet in claim.bets})
