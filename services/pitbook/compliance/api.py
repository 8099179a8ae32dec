"""Routes for the daily report, the audit log and redaction."""

from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from flask import Response

from pitbook.access.guard import allow, current_user
from pitbook.compliance import audit_log, downloads, issuing, queries, redaction, schemas
from pitbook.compliance.answers import (
    AuditEntry,
    DailyReport,
    DailyReportPage,
    Redaction,
    ReportDay,
    ReportVersions,
)
from pitbook.compliance.downloads import MEDIA_TYPES, Form, RangeForm
from pitbook.compliance.player_redaction import redact_player
from pitbook.compliance.responses import report_response
from pitbook.log.paging import Page, Pager, map_page
from pitbook.web.fields import read_day
from pitbook.web.paging import PageQuery
from pitbook.web.routes import Routes, current_book

routes = Routes("Compliance", "The signed daily report, the audit log and redaction.")

_FILES = [media_type for form, media_type in MEDIA_TYPES.items() if form != "json"]
_BY_NUMBER = Pager({"number": int})


@routes.post("/reports/daily/<day>")
@allow("compliance")
@routes.answers(ReportDay, 202, about="It has been requested.")
def request_report(day: str) -> ReportDay:
    """Have a worker issue a day's report

    There is no new version if the day has not changed.
    """
    return queries.describe_standing(_request(read_day(day), read_day(day))[0])


@routes.get("/reports/daily/<day>")
@allow("compliance")
@routes.query(schemas.ReportQuery)
@routes.answers(DailyReport, files=_FILES, about="The report, in the format asked for.")
def get_report(day: str, version: int | None, **form: str) -> Response:
    """Get a day's report

    The header `Report-Stale` says whether the day has changed since it was issued.
    """
    book, by = current_book(), current_user().name
    return report_response(downloads.download(book, by, read_day(day), Form(**form), version))


@routes.get("/reports/daily/<day>/versions")
@allow("compliance")
@routes.query(PageQuery)
@routes.answers(ReportVersions)
def list_report_versions(day: str, limit: int, cursor: str | None) -> ReportVersions:
    """List the versions of a day's report, the oldest first"""
    standing = queries.standing_of(current_book(), read_day(day))
    standing.require_issued()
    page = _BY_NUMBER.cut(standing.versions, lambda version: (version.number,), limit, cursor)
    shown = map_page(page, partial(queries.describe_version, standing))
    return {**shown, **queries.describe_standing(standing)}


@routes.get("/reports/days")
@allow("compliance")
@routes.query(schemas.ReportDaysQuery)
@routes.answers(Page[ReportDay])
def list_report_days(first: date, last: date) -> Page[ReportDay]:
    """Say where each day's report stands"""
    queries.check_range(first, last)
    return _page_of(queries.standings(current_book(), first, last))


@routes.post("/reports/daily")
@allow("compliance")
@routes.query(schemas.ReportDaysQuery)
@routes.answers(Page[ReportDay], 202, about="They have been requested.")
def request_reports(first: date, last: date) -> Page[ReportDay]:
    """Have a worker issue a range of days"""
    return _page_of(_request(first, last))


@routes.get("/reports/daily")
@allow("compliance")
@routes.query(schemas.ReportRangeQuery)
@routes.answers(DailyReportPage, files=_FILES, about="The reports, in the format asked for.")
def export_reports(first: date, last: date, **form: str) -> Response:
    """Export a range of days in one file"""
    book, by = current_book(), current_user().name
    return report_response(downloads.download_range(book, by, first, last, RangeForm(**form)))


@routes.get("/audit-log")
@allow("compliance")
@routes.query(schemas.AuditLogQuery)
@routes.answers(Page[AuditEntry])
def list_audit_log(**wanted: Any) -> Page[AuditEntry]:
    """List what staff did, the newest first"""
    return audit_log.find_entries(current_book(), **wanted)


@routes.post("/redactions")
@allow("compliance")
@routes.body(schemas.NewRedactionSchema)
@routes.answers(Redaction)
def redact(reason: str | None = None, **named: str) -> Redaction:
    """Blank free text or an upload for good"""
    book, ((field, name),) = current_book(), named.items()
    if field == "player":
        return redact_player(book, current_user().name, name, reason)
    if field == "digest":
        digests = [name]
    else:
        digests = [piece.digest for piece in redaction.pieces_of(book, field, name)]
    return {"redacted": redaction.redact(book, current_user().name, digests, reason)}


def _request(first: date, last: date) -> list[queries.Standing]:
    """They are read before the request, as a snapshot cannot see what is not yet committed."""
    queries.check_range(first, last)
    before = queries.standings(current_book(), first, last)
    issuing.request(current_book(), current_user().name, first, last)
    return [replace(standing, is_requested=True, failure=None) for standing in before]


def _page_of(standings: list[queries.Standing]) -> Page[ReportDay]:
    return {"items": [queries.describe_standing(each) for each in standings], "next": None}
