"""Routes for payouts."""

from typing import Any

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.cashier.payouts import queries, service
from pitbook.cashier.payouts.schemas import (
    PayableBetSchema,
    PayoutReceiptSchema,
    PayoutSchema,
    PayoutsQuery,
)
from pitbook.rounds.queries import RoundFilter
from pitbook.web.paging import Page, page_schema
from pitbook.web.routes import Routes, current_book

routes = Routes("Payouts", "What is due on each bet, and paying it away from the table.")


@routes.get("/payouts")
@allow(*STAFF)
@routes.query(PayoutsQuery)
@routes.answers(page_schema(PayableBetSchema))
def find_bets(
    due: bool | None, limit: int, cursor: str | None, order: str, lang: str, **wanted: Any
) -> Page:
    """Find bets, with what is due on each"""
    book, newest_first = current_book(), order == "newest"
    return queries.find_bets(
        book, RoundFilter(**wanted), due, limit, cursor, newest_first=newest_first, lang=lang
    )


@routes.post("/payouts")
@allow("cashier")
@routes.body(PayoutSchema)
@routes.answers(PayoutReceiptSchema, 201)
@routes.answers(PayoutReceiptSchema, 200)
def pay(**payout: Any) -> tuple[dict[str, Any], int]:
    """Pay a bet, or take a repayment

    201 for a new payout, 200 for a repeat. 409 beyond what is due, while the round is undecided,
    while the dealer's own payout may be on its way, or if the reference paid something else.
    """
    receipt = service.pay(current_book(), current_user(), service.Payout(**payout))
    return receipt.shown, 201 if receipt.is_new else 200
