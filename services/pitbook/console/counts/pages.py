"""The count sheet of a gaming day."""

import secrets
from datetime import date, datetime, timedelta
from itertools import islice

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.amendments import service as amendments
from pitbook.amendments.request import Request
from pitbook.cashier.counts.entries import entries_of_day, read_entry
from pitbook.cashier.counts.queries import counts_of_day
from pitbook.cashier.counts.service import key_in
from pitbook.console.counts.checks import check_opener, check_time, doubts_about, doubts_about_time
from pitbook.console.counts.entries import Listed, listed, striking, typed_correction
from pitbook.console.counts.forms import FORMS, TENDERS, typed_event
from pitbook.console.frame import (
    STAFF,
    Area,
    _,
    confirm,
    done,
    language,
    later,
    typed,
    typed_moment,
)
from pitbook.console.frame.clock import calendar, now, today
from pitbook.console.frame.formats import day as written
from pitbook.console.frame.formats import with_currency
from pitbook.log.appending import lock
from pitbook.log.database import Connection
from pitbook.log.waiting import let_settle
from pitbook.recording.closed_months import closed_months
from pitbook.rounds.answers import TableAnswer
from pitbook.rounds.queries import get_table, list_tables
from pitbook.tables.queries import tables_in_use
from pitbook.views.counts import say_flag
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book
from pitbook_domain.counts.sheet import Count
from pitbook_domain.months import Month
from pitbook_domain.streams import cage_stream, table_stream

area = Area(__name__)

_KEYERS = ["cashier", "operator"]
_MOST_ENTRIES = 300


@area.page("/counts", roles=STAFF)
def sheet(form: str | None = None) -> ResponseReturnValue:
    book, day = current_book(), _day()
    form = form or request.args.get("form")
    with book.connection() as connection:
        counts = counts_of_day(connection, day)
        found = entries_of_day(connection, day, _stream_asked())
        entries = [listed(*each) for each in islice(found, _MOST_ENTRIES + 1)]
        is_closed = Month.of(day) in closed_months(connection)
    return render_template(
        "counts/sheet.html",
        closed_month=Month.of(day) if is_closed else None,
        day=day,
        one_day=timedelta(days=1),
        counts=counts,
        flags=[(c.table, say_flag(f, c.unit, language())) for c in counts for f in c.flags],
        overnight=[(c, f) for c in counts for f in c.flags if f.code == "opener_differs"],
        waiting=_awaited(counts, list_tables(book)["items"]),
        tables=tables_in_use(book),
        entries=entries[:_MOST_ENTRIES],
        is_cut=len(entries) > _MOST_ENTRIES,
        forms=FORMS,
        chosen=form if form in FORMS else "fill",
        tenders=TENDERS,
        event_id=f"desk-{secrets.token_hex(8)}",
    )


@area.action("/counts/<form>", roles=_KEYERS, back=sheet)
def record(form: str) -> ResponseReturnValue:
    if form not in FORMS:
        abort(404)
    book, event, at = current_book(), typed_event(FORMS[form]), typed_moment("at")
    day = date.fromisoformat(event["day"]) if "day" in event else _day()
    check_time(event["type"], day, at)
    place, currency = event.get("cage"), event.get("currency")
    with book.transaction() as connection:
        if place is None:
            table = get_table(book, event["table"])
            place, currency = table["table"], table["currency"]
            # Of two people who key in the same drop at once, the second must see the first's.
            lock(connection, [table_stream(place)])
            _ask_if_doubtful(connection, table, event, day, at)
        stream = key_in(book, current_user(), event, at)
    let_settle(book, stream)
    message = _(
        "Recorded for {place} on {day}: {what}, {amount}.",
        place=place,
        day=written(day),
        what=_(FORMS[form].label),
        amount=with_currency(event.get("amount") or event["chips"], str(currency)),
    )
    return done(message, url_for(".sheet", day=day, form=form))


def _ask_if_doubtful(
    connection: Connection,
    table: TableAnswer,
    event: dict[str, str],
    day: date,
    at: datetime | None,
) -> None:
    kind, place = event["type"], table["table"]
    found = entries_of_day(connection, day, table_stream(place))
    others = [each for _stream, each in found if each.id != event["id"]]
    if kind == "table_opened":
        check_opener(others, at or now())
    repeats, doubts = list(doubts_about(event, others)), list(doubts_about_time(kind, day, at))
    is_today = at is None or calendar().day_of(at) == today()
    if kind == "table_closed" and is_today and table["round_in_play"]:
        doubts.append(_("A round is in play there. Closing the table will hold it."))
    if repeats:
        question = _("Record this for {place} too?", place=place)
        confirm(question, _("Record"), details=[*repeats, *doubts])
    elif doubts:
        confirm(_("Record this for {place}?", place=place), _("Record"), details=doubts)


@area.page("/counts/entry", roles=_KEYERS)
def entry() -> ResponseReturnValue:
    return render_template("counts/entry.html", entry=_entry(), forms=FORMS, tenders=TENDERS)


@area.action("/counts/entry", roles=_KEYERS, back=entry)
def correct() -> ResponseReturnValue:
    was = _entry()
    if typed("strike"):
        change = striking(was)
    else:
        change = {"op": "replace", "event": was.event.id, "with": typed_correction(was)}
    asked = Request(
        [change], was.place.get("table"), was.place.get("cage"), None, typed("reason") or ""
    )
    proposed = amendments.propose(current_book(), current_user().name, asked, language())
    message = _("The correction is proposed. It changes the sheet once an operator approves it.")
    return done(message, url_for("console.amendments.show", amendment_id=proposed["id"]))


def _entry() -> Listed:
    stream = _stream_asked() or abort(404)
    with current_book().connection() as connection:
        return listed(stream, read_entry(connection, stream, request.args.get("event", "")))


def _stream_asked() -> str | None:
    table, cage = request.args.get("table"), request.args.get("cage")
    if "\x00" in f"{table}{cage}{request.args.get('event')}":
        abort(404)
    return table_stream(table) if table else cage_stream(cage) if cage else None


def _awaited(counts: list[Count], tables: list[TableAnswer]) -> list[Count]:
    """An online table, whose bets a wallet pays and which has no chips, is never counted."""
    online = {table["table"] for table in tables if table["payouts"] == "cashier"}
    return [
        count
        for count in counts
        if count.counted_win is None and (count.table not in online or count.keeps_chips)
    ]


def _day() -> date:
    """From the address even when a form is posted, whose own day may be another."""
    return read_day(request.args["day"]) if request.args.get("day") else today()


area.menu(later("Counts"), sheet, icon="chips", section="cage", order=30)
