"""What is due, with a button that pays it."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.cashier.payouts import queries, service
from pitbook.console.frame import (
    STAFF,
    Area,
    _,
    confirm,
    done,
    formats,
    later,
    ngettext,
    typed,
    typed_amount,
    typed_number,
)
from pitbook.console.frame.typed import unit_at
from pitbook.disputes.waiting import Waiting, goodwill_waiting
from pitbook.log.waiting import let_settle
from pitbook.rounds.queries import RoundFilter, list_tables
from pitbook.rounds.spellings import spellings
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
    with book.connection() as connection:
        known = spellings(connection, "player", filters.get("player", ""))
        goodwill = goodwill_waiting(connection).to_pay
    if len(known) == 1:
        filters["player"] = known[0]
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
        goodwill=[each for each in goodwill if _is_wanted(each, wanted)],
        is_stranger="player" in filters and not known,
        spelt_otherwise=_with_dues([name for name in known if name != wanted.player], wanted),
    )


@area.action("/due/pay", roles=["cashier"], back=due)
def pay() -> ResponseReturnValue:
    unit = unit_at(_as_sent("table"), _as_sent("currency") or None)
    amount, is_repayment = typed_amount("amount", unit) or "", typed("sign") == "-"
    if not amount[:1].isdigit():
        raise FieldError(_("Give the amount, without a sign."), "amount")
    payout = service.Payout(
        reference=_reference(),
        table=_as_sent("table"),
        round=_as_sent("round"),
        box=typed_number("box") or 0,
        player=_as_sent("player") or None,
        currency=_as_sent("currency") or None,
        amount=f"-{amount}" if is_repayment else amount,
    )
    book = current_book()
    # Tried before the question, which rolls it back, so that nobody confirms what cannot be paid.
    with book.transaction():
        receipt = service.pay(book, current_user(), payout)
        paid = receipt.shown
        words = {
            "amount": formats.with_currency(paid["amount"].lstrip("-"), paid["currency"]),
            "player": paid["player"] or _("the player on box {box}", box=paid["box"]),
        }
        place = _(
            "Round {round} at {table}, box {box}.",
            round=paid["round"],
            table=paid["table"],
            box=paid["box"],
        )
        if receipt.is_new and is_repayment:
            confirm(
                _("Take back {amount} from {player}?", **words), _("Take back"), details=[place]
            )
        elif receipt.is_new:
            confirm(_("Pay {amount} to {player}?", **words), _("Pay"), details=[place])
    let_settle(book, table_stream(payout.table))
    reference = payout.reference
    if not receipt.is_new:
        said = _(
            "This was already recorded as {reference}. Nothing more has moved.", reference=reference
        )
    elif is_repayment:
        said = _(
            "Took back {amount} from {player}, with reference {reference}.",
            reference=reference,
            **words,
        )
    else:
        said = _(
            "Paid {amount} to {player}, with reference {reference}.", reference=reference, **words
        )
    return done(f"{said} {place}", url_for(".due", **_filters()))


@area.action("/due/pay-all", roles=["cashier"], back=due)
def pay_all() -> ResponseReturnValue:
    book = current_book()
    asked = service.PayAll(
        reference=_reference(),
        player=_as_sent("player"),
        currency=_as_sent("currency"),
        amount=_as_sent("amount"),
    )
    with book.transaction():
        paid = service.pay_all(book, current_user(), asked).shown
        amount = formats.with_currency(paid["amount"], paid["currency"])
        bets = ngettext(
            "That is all that is due on {num} bet.",
            "That is all that is due on {num} bets.",
            len(paid["payouts"]),
        )
        question = _("Pay {amount} to {player}?", amount=amount, player=asked.player)
        confirm(question, _("Pay"), details=[bets])
    for table in {payout["table"] for payout in paid["payouts"]}:
        let_settle(book, table_stream(table))
    said = _(
        "Paid {amount} to {player}, with reference {reference}.",
        amount=amount,
        player=asked.player,
        reference=asked.reference,
    )
    return done(said, url_for(".due", **_filters()))


def _reference() -> str:
    """It follows from the form's key, so the log itself refuses to hold that payout twice."""
    key = request.form.get("form_key")
    return typed("reference") or (f"desk-{sha256(key.encode()).hexdigest()[:16]}" if key else "")


def _is_wanted(goodwill: Waiting, wanted: RoundFilter) -> bool:
    player = (goodwill.player or "").casefold()
    return (
        wanted.brand is None
        and wanted.day in (None, goodwill.day)
        and wanted.table in (None, goodwill.table)
        and wanted.currency in (None, goodwill.amount.unit.code)
        and (wanted.player is None or wanted.player.casefold() == player)
    )


def _with_dues(players: list[str], wanted: RoundFilter) -> list[str]:
    return [p for p in players if queries.due_totals(current_book(), replace(wanted, player=p))]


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
