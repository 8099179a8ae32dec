"""What is due, with a button that pays it."""

import secrets
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.cashier.payouts import queries, service
from pitbook.cashier.waiting import let_settle
from pitbook.console.frame import (
    STAFF,
    Area,
    _,
    done,
    formats,
    later,
    typed,
    typed_amount,
    typed_number,
)
from pitbook.rounds.queries import RoundFilter, list_tables
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book
from pitbook_domain.admission.shape import check_text
from pitbook_domain.errors import FieldError
from pitbook_domain.streams import table_stream

_PAGE_BETS = 50
_FILTERS = ("day", "table", "player", "currency", "brand")

area = Area(__name__)


@area.page("/due", roles=STAFF)
def due() -> ResponseReturnValue:
    book, filters = current_book(), _filters()
    day = read_day(filters["day"]) if "day" in filters else None
    wanted = RoundFilter(
        day=day,
        table=filters.get("table"),
        player=filters.get("player"),
        currency=filters.get("currency", "").upper() or None,
        brand=filters.get("brand"),
    )
    cursor = request.args.get("cursor")
    return render_template(
        "payouts/due.html",
        page=queries.find_bets(book, wanted, True, _PAGE_BETS, cursor, newest_first=True),
        dues=queries.due_totals(book, wanted),
        tables=[table["table"] for table in list_tables(book)["items"]],
        filters=filters,
        # Made with the page, so that pressing twice or sending the form again pays once.
        new_reference=lambda: f"desk-{secrets.token_hex(8)}",
    )


@area.action("/due/pay", roles=["cashier"], back=due)
def pay() -> ResponseReturnValue:
    amount, is_repayment = typed_amount("amount") or "", typed("sign") == "-"
    if not amount[:1].isdigit():
        raise FieldError(_("Give the amount, without a sign."), "amount")
    payout = service.Payout(
        reference=typed("reference") or "",
        table=_as_sent("table"),
        round=_as_sent("round"),
        box=typed_number("box") or 0,
        player=_as_sent("player") or None,
        currency=_as_sent("currency") or None,
        amount=f"-{amount}" if is_repayment else amount,
    )
    receipt = service.pay(current_book(), current_user(), payout)
    let_settle(current_book(), table_stream(payout.table))
    moved = formats.amount(receipt.shown["amount"].lstrip("-"))
    words = {"amount": f"{moved} {receipt.shown['currency']}", "reference": payout.reference}
    if not receipt.is_new:
        message = _("This was already recorded as {reference}. Nothing more has moved.", **words)
    elif is_repayment:
        message = _("Took back {amount}, with reference {reference}.", **words)
    else:
        message = _("Paid {amount}, with reference {reference}.", **words)
    return done(message, url_for(".due", **_filters()))


def _as_sent(name: str) -> str:
    """An id from a hidden field, with any spaces at its ends: they are part of it."""
    text = request.form.get(name, "")
    check_text(text, name)
    return text


def _filters() -> dict[str, Any]:
    """From the address even when a form is posted, whose own fields name one bet."""
    given = {name: request.args.get(name, "").strip() for name in _FILTERS}
    return {name: text for name, text in given.items() if text}


area.menu(later("What is due"), due, icon="cash", section="cage", order=10)
