"""The count sheet of a gaming day."""

import secrets
from datetime import date, timedelta

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.cashier.counts.queries import counts_of_day
from pitbook.cashier.counts.service import key_in
from pitbook.cashier.waiting import let_settle
from pitbook.console.counts.forms import FORMS, TENDERS, typed_event
from pitbook.console.frame import STAFF, Area, _, done, language, later, typed_moment
from pitbook.console.frame.clock import today
from pitbook.rounds.answers import TableAnswer
from pitbook.rounds.queries import list_tables
from pitbook.views.counts import say_flag
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book
from pitbook_domain.counts.sheet import Count

area = Area(__name__)


@area.page("/counts", roles=STAFF)
def sheet(form: str | None = None) -> ResponseReturnValue:
    book, day = current_book(), _day()
    form = form or request.args.get("form")
    with book.connection() as connection:
        counts = counts_of_day(connection, day)
    tables = list_tables(book)["items"]
    return render_template(
        "counts/sheet.html",
        day=day,
        one_day=timedelta(days=1),
        counts=counts,
        flags=[(c.table, say_flag(f, c.unit, language())) for c in counts for f in c.flags],
        waiting=_awaited(counts, tables),
        tables=tables,
        forms=FORMS,
        chosen=form if form in FORMS else "fill",
        tenders=TENDERS,
        event_id=f"desk-{secrets.token_hex(8)}",
    )


@area.action("/counts/<form>", roles=["cashier", "operator"], back=sheet)
def record(form: str) -> ResponseReturnValue:
    if form not in FORMS:
        abort(404)
    book, day, event = current_book(), _day(), typed_event(FORMS[form])
    let_settle(book, key_in(book, current_user(), event, typed_moment("at")))
    place = event.get("table") or event["cage"]
    message = _("Recorded for {place}: {what}.", what=_(FORMS[form].label), place=place)
    return done(message, url_for(".sheet", day=event.get("day", day), form=form))


def _awaited(counts: list[Count], tables: list[TableAnswer]) -> list[Count]:
    """An online table, whose bets a wallet pays and which has no chips, is never counted."""
    online = {table["table"] for table in tables if table["payouts"] == "cashier"}
    return [
        count
        for count in counts
        if count.counted_win is None
        and (
            count.table not in online or any((count.opener, count.closer, count.drop, count.slips))
        )
    ]


def _day() -> date:
    """From the address even when a form is posted, whose own day may be another."""
    return read_day(request.args["day"]) if request.args.get("day") else today()


area.menu(later("Counts"), sheet, icon="chips", section="cage", order=30)
