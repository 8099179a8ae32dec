"""Routes for months, the journal and its account map."""

from typing import Any

from flask import Response

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.amendments.answers import PreviewedAmendment
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.log.paging import Page
from pitbook.periods import account_map, downloads, journal, late_entries, queries, schemas, service
from pitbook.periods.answers import AccountMap, JournalEntry, PeriodAnswer, PeriodState, PeriodStep
from pitbook.periods.service import APPROVERS, PROPOSERS
from pitbook.periods.state import Period
from pitbook.web.downloads import response_of
from pitbook.web.routes import Routes, current_book
from pitbook_domain.months import read_month

routes = Routes("Months", "Closing a month under two people, its report, and the journal.")

_REPORTS = [media_type for form, media_type in MEDIA_TYPES.items() if form != "json"]
_JOURNALS = [media_type for form, media_type in journal.MEDIA_TYPES.items() if form != "json"]


@routes.get("/periods/<month>")
@allow(*STAFF)
@routes.query(schemas.PeriodQuery)
@routes.answers(PeriodAnswer, files=_REPORTS, about="The month, in the format asked for.")
def get_period(month: str, closing: int | None, **asked: Any) -> PeriodAnswer | Response:
    """Get a month's figures, and what keeps it from being closed

    The month is written as 2026-03. Once it is closed, its figures and files never change.
    """
    book, form = current_book(), downloads.MonthForm(**asked)
    if form.format == "json":
        return queries.get(book, read_month(month), closing, form.lang)
    by = current_user().name
    return response_of(downloads.download(book, by, read_month(month), form, closing))


@routes.get("/periods/<month>/history")
@allow(*STAFF)
@routes.answers(Page[PeriodStep])
def list_period_steps(month: str) -> Page[PeriodStep]:
    """List what was done to a month, the oldest first"""
    return {"items": queries.history(current_book(), read_month(month)), "next": None}


@routes.post("/periods/<month>/closing")
@allow(*PROPOSERS)
@routes.answers(PeriodAnswer, 201, about="It is proposed.")
def propose_closing(month: str) -> PeriodAnswer:
    """Propose to close a month

    While anything blocks it the answer is 409, with the `blockers`.
    """
    book, by = current_book(), current_user().name
    return queries.describe(service.propose_closing(book, by, read_month(month)))


@routes.post("/periods/<month>/closing/approval")
@allow(*APPROVERS)
@routes.answers(PeriodAnswer)
def approve_closing(month: str) -> PeriodAnswer:
    """Close a month that another person has proposed, and sign its report"""
    return _close(month)


@routes.post("/periods/<month>/approval")
@allow(*APPROVERS)
@routes.answers(PeriodAnswer)
def approve_period(month: str) -> PeriodAnswer:
    """The same as `…/closing/approval`"""
    return _close(month)


@routes.post("/periods/<month>/reopening")
@allow(*PROPOSERS)
@routes.body(schemas.MonthReopeningSchema)
@routes.answers(PeriodState, 201, about="It is proposed.")
def propose_reopening(month: str, reason: str) -> PeriodState:
    """Propose to reopen a month that was closed in error"""
    book, by = current_book(), current_user().name
    return _state_of(service.propose_reopening(book, by, read_month(month), reason))


@routes.post("/periods/<month>/reopening/approval")
@allow(*APPROVERS)
@routes.answers(PeriodState)
def approve_reopening(month: str) -> PeriodState:
    """Reopen a month, as another person has proposed. Its closing is kept"""
    book, by = current_book(), current_user().name
    return _state_of(service.approve_reopening(book, by, read_month(month)))


@routes.post("/periods/<month>/rejection")
@allow(*APPROVERS)
@routes.answers(PeriodState)
def reject_period_proposal(month: str) -> PeriodState:
    """Reject or withdraw the proposal to close or to reopen a month"""
    return _state_of(service.reject(current_book(), current_user().name, read_month(month)))


@routes.post("/periods/<month>/late-entries")
@allow("operator", "cashier")
@routes.body(schemas.LateEntrySchema)
@routes.answers(PreviewedAmendment, 201, about="It is proposed.")
def propose_late_entry(month: str, event: dict[str, Any], reason: str) -> PreviewedAmendment:
    """Propose, as an amendment, a fill, count, drop or exchange that a closed month refused"""
    book, by = current_book(), current_user().name
    return late_entries.propose(book, by, read_month(month), event, reason)


@routes.get("/ledger/journal")
@allow(*STAFF)
@routes.query(schemas.JournalQuery)
@routes.answers(Page[JournalEntry], files=_JOURNALS, about="The journal, in the format asked for.")
def export_journal(**asked: Any) -> Response:
    """Export balanced entries for each day, under the casino's own account names"""
    return response_of(journal.download(current_book(), current_user().name, **asked))


@routes.get("/ledger/account-map")
@allow(*STAFF)
@routes.answers(AccountMap)
def get_account_map() -> AccountMap:
    """Get the casino's own account names"""
    with current_book().connection() as connection:
        return {"accounts": account_map.read_map(connection)}


@routes.post("/ledger/account-map")
@allow("compliance")
@routes.body(schemas.NewAccountMapSchema)
@routes.answers(AccountMap)
def set_account_map(accounts: dict[str, str]) -> AccountMap:
    """Replace the casino's own account names

    `table:*:win` stands for every table's, and `{table}` in a name for the table's id.
    """
    return {"accounts": account_map.set_map(current_book(), current_user().name, accounts)}


def _close(month: str) -> PeriodAnswer:
    book, by = current_book(), current_user().name
    return queries.describe(service.approve_closing(book, by, read_month(month)))


def _state_of(period: Period) -> PeriodState:
    return {"month": str(period.month), "status": period.status}
