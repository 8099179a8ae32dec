"""Routes for payouts."""

from typing import Any

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.cashier.payouts import queries, service
from pitbook.cashier.payouts.answers import AllPaid, PayableBet, PayoutReceipt
from pitbook.cashier.payouts.schemas import PayAllSchema, PayoutSchema, PayoutsQuery
from pitbook.log.paging import Page
from pitbook.rounds.queries import RoundFilter
from pitbook.web.routes import Routes, current_book

routes = Routes("Payouts", "What is due on each bet, and paying it away from the table.")


@routes.get("/payouts")
@allow(*STAFF)
@routes.query(PayoutsQuery)
@routes.answers(Page[PayableBet])
def find_bets(
    due: bool | None, limit: int, cursor: str | None, order: str, lang: str, **wanted: Any
) -> Page[PayableBet]:
    """Find bets, with what is due on each"""
    book, newest_first = current_book(), order == "newest"
    return queries.find_bets(
        book, RoundFilter(**wanted), due, limit, cursor, newest_first=newest_first, lang=lang
    )


@routes.post("/payouts")
@allow("cashier")
@routes.body(PayoutSchema)
@routes.answers(PayoutReceipt, 201, about="Paid now.")
@routes.answers(PayoutReceipt, 200, about="A repeat, which moved nothing.")
def pay(**payout: Any) -> tuple[PayoutReceipt, int]:
    """Pay a bet, or take a repayment

    201 for a new payout, 200 for a repeat. 409 beyond what is due, while the round is undecided,
    while the dealer's own payout may be on its way, or if the reference paid something else.
    """
    receipt = service.pay(current_book(), current_user(), service.Payout(**payout))
    return receipt.shown, 201 if receipt.is_new else 200


@routes.post("/payouts/all")
@allow("cashier")
@routes.body(PayAllSchema)
@routes.answers(AllPaid, 201, about="Paid now.")
@routes.answers(AllPaid, 200, about="A repeat, which moved nothing.")
def pay_all(**asked: Any) -> tuple[AllPaid, int]:
    """Pay all that a player is due

    Every underpaid bet of theirs in the currency is paid, or none is. 409 unless `amount` is that
    sum. What they were overpaid on other bets is not taken off it.
    """
    receipt = service.pay_all(current_book(), current_user(), service.PayAll(**asked))
    return receipt.shown, 201 if receipt.is_new else 200
