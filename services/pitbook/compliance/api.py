"""Routes for the daily report, the audit log and redaction."""

from datetime import date
from typing import Any

from flask import Response

from pitbook.access.guard import allow, current_user
from pitbook.compliance import audit_log, downloads, issuing, queries, redaction, schemas
from pitbook.compliance.downloads import MEDIA_TYPES, Form
from pitbook.compliance.sending import send
from pitbook.web.fields import read_day
from pitbook.web.paging import Page, PageQuery, page_of, page_schema, read_cursor
from pitbook.web.routes import Routes, current_book

routes = Routes("Compliance", "The signed daily report, the audit log and redaction.")

_FILE = {"schema": {"type": "string", "format": "binary"}}
_FILES = {"200": {"content": {t: _FILE for form, t in MEDIA_TYPES.items() if form != "json"}}}


@routes.post("/reports/daily/<day>")
@allow("compliance")
@routes.answers(schemas.ReportDaySchema, 202)
def request_report(day: str) -> dict[str, Any]:
    """Have a worker issue a day's report

    There is no new version if the day has not changed.
    """
    issuing.request(current_book(), current_user().name, read_day(day))
    return queries.describe_standing(queries.standing_of(current_book(), read_day(day)))


@routes.get("/reports/daily/<day>")
@allow("compliance")
@routes.doc(responses=_FILES)
@routes.query(schemas.ReportQuery)
@routes.answers(schemas.DailyReportSchema)
def get_report(day: str, version: int | None, **form: str) -> Response:
    """Get a day's report

    The header `Report-Stale` says whether the day has changed since it was issued.
    """
    book, by = current_book(), current_user().name
    return send(downloads.download(book, by, read_day(day), Form(**form), version))


@routes.get("/reports/daily/<day>/versions")
@allow("compliance")
@routes.query(PageQuery)
@routes.answers(schemas.ReportVersionsSchema)
def list_report_versions(day: str, limit: int, cursor: str | None) -> dict[str, Any]:
    """List the versions of a day's report, the oldest first"""
    standing = queries.standing_of(current_book(), read_day(day))
    standing.require_issued()
    (after,) = read_cursor(cursor, tuple[int]) if cursor else (0,)
    page = page_of(
        [version for version in standing.versions if version.number > after],
        limit,
        key=lambda version: (version.number,),
        show=lambda version: queries.describe_version(standing, version),
    )
    return {**page, **queries.describe_standing(standing)}


@routes.get("/reports/days")
@allow("compliance")
@routes.query(schemas.ReportDaysQuery)
@routes.answers(page_schema(schemas.ReportDaySchema))
def list_report_days(first: date, last: date) -> Page:
    """Say where each day's report stands"""
    queries.check_range(first, last)
    return _days(first, last)


@routes.post("/reports/daily")
@allow("compliance")
@routes.query(schemas.ReportDaysQuery)
@routes.answers(page_schema(schemas.ReportDaySchema), 202)
def request_reports(first: date, last: date) -> Page:
    """Have a worker issue a range of days"""
    issuing.request(current_book(), current_user().name, first, last)
    return _days(first, last)


@routes.get("/reports/daily")
@allow("compliance")
@routes.doc(responses=_FILES)
@routes.query(schemas.ReportRangeQuery)
@routes.answers(page_schema(schemas.DailyReportSchema))
def export_reports(first: date, last: date, **form: str) -> Response:
    """Export a range of days in one file"""
    book, by = current_book(), current_user().name
    return send(downloads.download_range(book, by, first, last, Form(**form)))


@routes.get("/audit-log")
@allow("compliance")
@routes.query(schemas.AuditLogQuery)
@routes.answers(page_schema(schemas.AuditEntrySchema))
def list_audit_log(**wanted: Any) -> Page:
    """List what staff did, the newest first"""
    return audit_log.find_entries(current_book(), **wanted)


@routes.post("/redactions")
@allow("compliance")
@routes.body(schemas.NewRedactionSchema)
@routes.answers(schemas.RedactionSchema)
def redact(reason: str | None = None, **named: str) -> dict[str, Any]:
    """Blank free text or an upload for good"""
    book, ((field, name),) = current_book(), named.items()
    if field == "digest":
        digests = [name]
    else:
        digests = [piece.digest for piece in redaction.pieces_of(book, field, name)]
    return {"redacted": redaction.redact(book, current_user().name, digests, reason)}


def _days(first: date, last: date) -> Page:
    found = queries.standings(current_book(), first, last)
    return {"items": [queries.describe_standing(standing) for standing in found], "next": None}
