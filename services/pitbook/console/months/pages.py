"""The list of months, one month with its closing, late entries, and the journal."""

import secrets
from dataclasses import replace
from functools import partial

from flask import abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.layout import Listing, listings
from pitbook.compliance.document.summary import Summary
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
    typed_number,
)
from pitbook.console.frame.clock import today
from pitbook.console.frame.typed import typed_range
from pitbook.console.frame.wording import account as account_in_words
from pitbook.console.months.links import blocker_url, link_of
from pitbook.errors import InvalidError
from pitbook.periods import account_map, downloads, journal, late_entries, layout, queries, service
from pitbook.periods.sections import ADJUSTMENTS, SECTIONS, SHEETS
from pitbook.periods.service import APPROVERS, PROPOSERS
from pitbook.rounds.queries import list_tables
from pitbook.web.downloads import response_of
from pitbook.web.routes import current_book
from pitbook.words import Words
from pitbook_domain.errors import quoted
from pitbook_domain.months import Month, read_month
from pitbook_domain.round.view import write_time

area = Area(__name__)

STATES = {
    "open": (later("Not closed"), "plain"),
    "proposed": (later("Closing proposed"), "warn"),
    "closed": (later("Month closed"), "good"),
}
STEPS = {
    "closing_proposed": later("Proposed to close the month"),
    "closing_rejected": later("Dropped the proposal to close"),
    "period_closed": later("Approved the closing"),
    "reopening_proposed": later("Proposed to reopen the month"),
    "reopening_rejected": later("Dropped the proposal to reopen"),
    "period_reopened": later("Approved the reopening"),
}
# An opener also sets the table's rules, so its place among the events matters.
LATE_FORMS = {name: form for name, form in FORMS.items() if form.event != "table_opened"}


@area.page("/months", roles=STAFF)
def index() -> ResponseReturnValue:
    periods, present = queries.list_periods(current_book()), Month.of(today())
    return render_template(
        "months/index.html",
        periods=periods,
        present=present,
        waiting=[each for each in periods if each.month < present and not each.closing],
        states=STATES,
    )


@area.page("/months/<month>", roles=STAFF)
def show(month: str) -> ResponseReturnValue:
    book, number = current_book(), typed_number("closing")
    reading = queries.read(book, read_month(month), number)
    period, summary = reading.period, reading.draft.summary
    words = report_words(language(), summary.head["timezone"])
    return render_template(
        "months/month.html",
        reading=reading,
        period=period,
        month=period.month,
        span=layout.period(summary.head, words),
        answer=layout.answer(summary.rows, words),
        caveats=layout.caveats(summary, words),
        glances=layout.glances(summary, words),
        listings=listings(summary, words, SECTIONS),
        since=_adjusted_since(period.month, words) if reading.closing == period.closing else [],
        history=queries.history(book, period.month),
        link_of=link_of,
        blocker_url=blocker_url,
        sheets=[(name, words.say(sheet.heading)) for name, sheet in SHEETS.items()],
        states=STATES,
        steps=STEPS,
    )


@area.page("/months/<month>/download", roles=STAFF)
def download(month: str) -> ResponseReturnValue:
    form = downloads.MonthForm(
        typed("format") or "zip", typed("section"), typed("lang") or language()
    )
    book, number = current_book(), typed_number("closing")
    return response_of(
        downloads.download(book, current_user().name, read_month(month), form, number)
    )


@area.action("/months/<month>/closing", roles=PROPOSERS, back=show)
def propose_closing(month: str) -> ResponseReturnValue:
    service.propose_closing(current_book(), current_user().name, read_month(month))
    said = _("You have proposed to close {month}. Another person must approve.", month=_name(month))
    return done(said, url_for(".show", month=month))


@area.action("/months/<month>/closing/approval", roles=APPROVERS, back=show)
def approve_closing(month: str) -> ResponseReturnValue:
    book = current_book()
    if not typed("confirmed"):
        rows = queries.read(book, read_month(month)).draft.summary.rows
        details = [layout.answer(rows, report_words(language()))]
        details.append(_("Its figures will no longer change, and its report will be signed."))
        confirm(_("Close {month}?", month=_name(month)), _("Close the month"), details=details)
    service.approve_closing(book, current_user().name, read_month(month))
    said = _("{month} is closed, and its report is signed.", month=_name(month).capitalize())
    return done(said, url_for(".show", month=month))


@area.action("/months/<month>/reopening", roles=PROPOSERS, back=show)
def propose_reopening(month: str) -> ResponseReturnValue:
    service.propose_reopening(
        current_book(), current_user().name, read_month(month), typed("reason")
    )
    said = _(
        "You have proposed to reopen {month}. Another person must approve.", month=_name(month)
    )
    return done(said, url_for(".show", month=month))


@area.action("/months/<month>/reopening/approval", roles=APPROVERS, back=show)
def approve_reopening(month: str) -> ResponseReturnValue:
    details = [_("Its signed report is kept, and no longer stands.")]
    question = _("Reopen {month}?", month=_name(month))
    confirm(question, _("Reopen the month"), details=details, danger=True)
    service.approve_reopening(current_book(), current_user().name, read_month(month))
    said = _("{month} is open again.", month=_name(month).capitalize())
    return done(said, url_for(".show", month=month))


@area.action("/months/<month>/rejection", roles=APPROVERS, back=show)
def reject(month: str) -> ResponseReturnValue:
    service.reject(current_book(), current_user().name, read_month(month))
    said = _("The proposal for {month} is dropped.", month=_name(month))
    return done(said, url_for(".show", month=month))


@area.page("/months/<month>/late", roles=["operator", "cashier"])
def late_entry(month: str, form: str | None = None) -> ResponseReturnValue:
    form = form or request.args.get("form")
    return render_template(
        "months/late.html",
        month=read_month(month),
        forms=LATE_FORMS,
        chosen=form if form in LATE_FORMS else "fill",
        tables=list_tables(current_book())["items"],
        tenders=[(tender, _(label)) for tender, label in TENDERS.items()],
        event_id=f"late-{secrets.token_hex(8)}",
    )


@area.action("/months/<month>/late/<form>", roles=["operator", "cashier"], back=late_entry)
def propose_late_entry(month: str, form: str) -> ResponseReturnValue:
    if form not in LATE_FORMS:
        abort(404)
    event, at = typed_event(LATE_FORMS[form]), typed_moment("at")
    if at is None:
        raise InvalidError(_("Fill this in."), "at")
    event["at"], reason = write_time(at), typed("reason") or ""
    proposed = late_entries.propose(
        current_book(), current_user().name, read_month(month), event, reason
    )
    said = _(
        "Proposed for {place}: {what}. An operator must approve it.",
        place=event.get("table") or event["cage"],
        what=_(LATE_FORMS[form].label),
    )
    return done(said, url_for("console.amendments.show", amendment_id=proposed["id"]))


@area.page("/journal", roles=STAFF)
def journal_page() -> ResponseReturnValue:
    with current_book().connection() as connection:
        names = account_map.read_map(connection)
    month = typed("month")
    return render_template(
        "months/journal.html",
        month=read_month(month) if month else Month.of(today()).before,
        names=names,
        accounts=list(dict.fromkeys([*account_map.usual_keys(), *names])),
    )


@area.page("/journal/download", roles=STAFF, back=journal_page)
def download_journal() -> ResponseReturnValue:
    days, format = typed_range(), typed("format") or "xlsx"
    if format not in journal.MEDIA_TYPES:
        abort(404)
    export = partial(
        journal.download, current_book(), current_user().name, *days, format, lang=language()
    )
    return response_of(export("posted_day" if typed("by") == "posted_day" else "day"))


@area.action("/journal/accounts", roles=["compliance"], back=journal_page)
def name_accounts() -> ResponseReturnValue:
    names = {
        field.removeprefix("name:"): name
        for field in request.form
        if field.startswith("name:") and (name := typed(field))
    }
    if (other := typed("other")) or typed("other_name"):
        names[other or ""] = typed("other_name") or ""
    try:
        account_map.set_map(current_book(), current_user().name, names)
    except InvalidError as error:
        # The form shows these accounts by their words alone.
        said = _(error.detail)
        for account in names.keys() - {other}:
            said = said.replace(quoted(account), quoted(account_in_words(account, "*")))
        raise InvalidError(said) from None
    return done(_("The account names are saved."), url_for(".journal_page"))


def _adjusted_since(month: Month, words: Words) -> list[tuple[Month, Listing]]:
    """A listing for each later month that has taken adjustments of this one."""
    found: list[tuple[Month, Listing]] = []
    for taker, rows in queries.later_adjustments(current_book(), month).items():
        summary = Summary({}, {ADJUSTMENTS.name: len(rows)}, {ADJUSTMENTS.name: rows}, {}, {})
        found += [
            (taker, replace(listing, notes=[])) for listing in listings(summary, words, SECTIONS)
        ]
    return found


def _name(month: str) -> str:
    return layout.name_of_month(read_month(month), report_words(language()))


area.menu(later("Months"), index, icon="lock", section="oversight", order=12)
area.menu(later("Journal"), journal_page, icon="scales", section="oversight", order=14)
