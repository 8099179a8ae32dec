"""Goodwill: what the house grants on a dispute though no bet is owed it. It is no part of win."""

from typing import Literal

from pitbook_domain.book_events import GoodwillEvent, GoodwillGranted
from pitbook_domain.chart import CASH, GOODWILL, GOODWILL_DUE
from pitbook_domain.money import Unit, minor
from pitbook_domain.postings import Posting

Decision = Literal["approved", "rejected", "withdrawn"]
Status = Literal["proposed", Decision]


def unit_of(event: GoodwillEvent) -> Unit:
    return Unit.of_stored(event.currency, event.amount)


def posting_of(event: GoodwillEvent) -> Posting:
    cause, debit, credit = "goodwill_payout", GOODWILL_DUE, CASH
    if isinstance(event, GoodwillGranted):
        cause, debit, credit = "goodwill", GOODWILL, GOODWILL_DUE
    if (amount := minor(event.amount)) < 0:
        debit, credit = credit, debit
    day = event.gaming_day
    return Posting(event.seq, event.id, cause, debit, credit, abs(amount), day, None, event.player)
