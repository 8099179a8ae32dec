"""A round that was read from the log, as matching and booking see it."""

from datetime import date

from pitbook_domain.book_events import CashierPaid
from pitbook_domain.events import PayoutMade
from pitbook_domain.matching.records import BookBet, BookRound, Payment
from pitbook_domain.money import Unit
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.units import bets_by_unit


def book_round(reckoning: Reckoning) -> tuple[BookRound, list[Payment]]:
    """With each payout that was made away from the table, as amended."""
    bets = {(bet.box, bet.player): bet for bet in reckoning.bets}
    holders = reckoning.holders
    payments, paid_at_table = [], set()
    for event in as_amended(reckoning.dossier).events:
        if not isinstance(event, CashierPaid | PayoutMade):
            continue
        key = event.box, holders.get(event.box) if event.player is None else event.player
        if isinstance(event, PayoutMade):
            paid_at_table.add(key)
        elif bet := bets.get(key):
            amount = (bet.unit or reckoning.setup.unit).exactly(event.amount) or 0
            payments.append(
                Payment(*key, amount, event.reference, event.source, event.reconciliation)
            )
    verdict = reckoning.verdict
    is_returned = verdict.status_of_play == "void"

    def as_bet(bet: Bet) -> BookBet:
        at_table = bet.paid - bet.paid_by_cashier
        returned = at_table if is_returned and (bet.box, bet.player) not in paid_at_table else 0
        expected = 0 if bet.owed is None else bet.owed - at_table
        return BookBet(
            bet.box, bet.player, expected, bet.staked, bet.owed or 0, bet.brand, returned
        )

    def as_part(unit: Unit, own: list[Bet], others: list[BookRound]) -> BookRound:
        return BookRound(
            reckoning.dossier.table,
            reckoning.dossier.round,
            unit.code,
            list(map(as_bet, own)),
            verdict.is_decided,
            unit.decimals,
            others,
            by_wallet=reckoning.setup.payouts == "cashier",
            void=verdict.status == "void" or verdict.overruled == "held",
            day=date.fromisoformat(reckoning.day),
            at=reckoning.at,
            has_payments=bool(payments),
        )

    first, *rest = bets_by_unit(reckoning.bets, reckoning.setup.unit).items()
    return as_part(*first, [as_part(*each, []) for each in rest]), payments
