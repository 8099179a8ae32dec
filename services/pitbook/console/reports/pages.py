"""The calendar of reports, one report on screen, its versions compared, and downloads."""

from calendar import Calendar
from datetime import date, timedelta
from functools import partial

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.compliance import downloads, issuing, queries, reading
from pitbook.compliance.document import layout
from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.glance import glances
from pitbook.compliance.downloads import Form, RangeForm
from pitbook.compliance.responses import report_response
from pitbook.console.frame import Area, _, done, language, later, typed, typed_day, typed_number
from pitbook.console.frame.clock import today
from pitbook.console.frame.typed import typed_range
from pitbook.console.reports.links import link_of
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book

area = Area(__name__)

ROLES = ["compliance"]
STATES = {
    "missing": (later("Not issued"), "plain"),
    "issuing": (later("Being issued"), "info"),
    "failed": (later("Failed"), "bad"),
    "stale": (later("Stale"), "warn"),
    "provisional": (later("Provisional"), "info"),
    "restated": (later("Restated"), "good"),
    "issued": (later("Issued"), "good"),
}


def _calendar(month: date | None = None) -> ResponseReturnValue:
    first = (month or today() - timedelta(days=1)).replace(day=1)
    weeks = Calendar().monthdatescalendar(first.year, first.month)
    found = queries.standings(current_book(), weeks[0][0], min(weeks[-1][-1], today()))
    own = [standing for standing in found if standing.day.month == first.month]
    return render_template(
        "reports/calendar.html",
        first=first,
        weeks=weeks,
        standings={standing.day: standing for standing in found},
        issued=[standing.day for standing in own if standing.versions],
        waiting=[standing for standing in own if standing.state in ("stale", "failed")],
        issuing=[standing for standing in own if standing.state == "issuing"],
        month_before=first - timedelta(days=1),
        month_after=(first + timedelta(days=31)).replace(day=1),
        states=STATES,
        sheets=_sheets(RangeForm),
    )


@area.page("/reports", roles=ROLES, back=_calendar)
def index() -> ResponseReturnValue:
    return _calendar(typed_day("month"))


@area.page("/reports/range", roles=ROLES, back=_calendar)
def export() -> ResponseReturnValue:
    first, last = typed_range()
    return report_response(
        downloads.download_range(
            current_book(), current_user().name, first, last, _typed_form(RangeForm)
        )
    )


@area.action("/reports/range", roles=ROLES, back=_calendar)
def issue_range() -> ResponseReturnValue:
    first, last = typed_range()
    issuing.request(current_book(), current_user().name, first, last)
    return done(_("These days are being issued."), url_for(".index", month=first))


@area.page("/reports/<day>", roles=ROLES)
def show(day: str) -> ResponseReturnValue:
    standing = queries.standing_of(current_book(), read_day(day))
    number = typed_number("version")
    if not standing.versions and number is None:
        return render_template("reports/missing.html", standing=standing)
    version = standing.version(number)
    summary = reading.summary_of(current_book(), version)
    words = report_words(language(), summary.head["timezone"])
    return render_template(
        "reports/report.html",
        standing=standing,
        version=version,
        summary=summary,
        words=words,
        period=layout.period(summary, words),
        answer=layout.answer(summary.rows["totals"], words, summary.rows.get("outstanding", ())),
        caveats=layout.caveats(summary, words),
        glances=glances(summary, words),
        listings=layout.listings(summary, words),
        link_of=partial(link_of, standing.day.isoformat()),
        sheets=_sheets(Form),
    )


@area.action("/reports/<day>/issue", roles=ROLES, back=show)
def issue(day: str) -> ResponseReturnValue:
    issuing.request(current_book(), current_user().name, read_day(day))
    return done(_("The report has been requested."), url_for(".show", day=day))


@area.page("/reports/<day>/versions", roles=ROLES)
def versions(day: str) -> ResponseReturnValue:
    standing = queries.standing_of(current_book(), read_day(day))
    newer = standing.version(typed_number("to"))
    older = standing.version(typed_number("from") or max(newer.number - 1, 1))
    older, newer = sorted((older, newer), key=lambda version: version.number)
    summary = reading.compared(current_book(), older, newer)
    return render_template(
        "reports/versions.html",
        standing=standing,
        older=older,
        newer=newer,
        moved=summary.lengths["changes"],
        amendments=sorted(
            {a for r in summary.rows["changes"] for a in (r["amendments"] or "").split()}
        ),
        listing=layout.listing(
            "changes", summary, report_words(language(), summary.head["timezone"])
        ),
    )


@area.page("/reports/<day>/download", roles=ROLES)
def download(day: str) -> ResponseReturnValue:
    book, number = current_book(), typed_number("version")
    return report_response(
        downloads.download(book, current_user().name, read_day(day), _typed_form(Form), number)
    )


def _typed_form(kind: type[Form]) -> Form:
    return kind(typed("format") or "zip", typed("section"), typed("lang") or language())


def _sheets(kind: type[Form]) -> list[tuple[str, str]]:
    words = report_words(language())
    return [(name, words.say(sheet.heading)) for name, sheet in kind.SHEETS.items()]


area.menu(later("Reports"), index, icon="calendar", section="oversight", order=10)
