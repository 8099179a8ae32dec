"""Routes for statements: reconciling one, working through its breaks, and booking it."""

from datetime import date, datetime
from typing import Any

from flask import Response

from pitbook.access.guard import STAFF, allow, current_user
from pitbook.cashier.reconciliation import booking, exports, queries, schemas, service
from pitbook.cashier.reconciliation.answers import (
    BookedReconciliation,
    BookingPreview,
    BreakAnswer,
    ReconciliationAnswer,
    WholeReconciliation,
)
from pitbook.errors import InvalidError, TooLargeError
from pitbook.files.errors import FileError, FileTooLargeError
from pitbook.files.limits import STATEMENT_BYTES
from pitbook.files.options import ReadOptions
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE
from pitbook.log.paging import Page
from pitbook.web.bodies import body_limit, uploaded_file
from pitbook.web.downloads import response_of
from pitbook.web.routes import Routes, current_book
from pitbook_domain.errors import Fault, Message

routes = Routes("Statements", "A wallet's or a cage's payments, set against the book.")


@routes.post("/reconciliations")
@allow("cashier")
@body_limit(STATEMENT_BYTES)
@routes.query(schemas.StatementQuery)
@routes.answers(WholeReconciliation, 201)
@routes.doc(requestBody=schemas.STATEMENT_BODY)
def reconcile_statement(
    source: str,
    day: date | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    table: str | None = None,
    brand: str | None = None,
    allow_empty: bool = False,
    **how: Any,
) -> WholeReconciliation:
    """Reconcile a statement

    A worker matches it. An unreadable row fails the whole statement: at once, with 422, in a file
    of up to 2 MB, and otherwise as the status `failed`, with `errors`.
    """
    book, by = current_book(), current_user().name
    try:
        started = service.start(
            book, by, uploaded_file(), day, table, source, ReadOptions(**how),
            since=since, until=until, brand=brand, allow_empty=allow_empty,
        )  # fmt: skip
    except FileError as error:
        fault = Fault(error.row, error.field, error.route_message)
        refusal = TooLargeError if isinstance(error, FileTooLargeError) else InvalidError
        raise refusal(
            Message("Nothing was stored. {cause}", cause=fault.with_place()), faults=[fault]
        ) from None
    return queries.get(book, started)


@routes.get("/reconciliations")
@allow(*STAFF)
@routes.query(schemas.ReconciliationsQuery)
@routes.answers(Page[ReconciliationAnswer])
def list_reconciliations(
    limit: int, cursor: str | None, **wanted: Any
) -> Page[ReconciliationAnswer]:
    """List reconciliations, newest first"""
    return queries.search(current_book(), limit, cursor, **wanted)


@routes.get("/reconciliations/<reconciliation>")
@allow(*STAFF)
@routes.answers(WholeReconciliation)
def get_reconciliation(reconciliation: str) -> WholeReconciliation:
    """Get a reconciliation"""
    return queries.get(current_book(), reconciliation)


@routes.get("/reconciliations/<reconciliation>/statement")
@allow(*STAFF)
@routes.answers(None, files=["application/octet-stream"], about="The file.")
def get_statement(reconciliation: str) -> Response:
    """Get the statement as it was uploaded"""
    return response_of(exports.statement_file(current_book(), reconciliation))


@routes.get("/reconciliations/<reconciliation>/breaks")
@allow(*STAFF)
@routes.query(schemas.BreaksQuery)
@routes.answers(Page[BreakAnswer], files=[CSV_TYPE, XLSX_TYPE], about="The breaks.")
def list_breaks(
    reconciliation: str, limit: int, cursor: str | None, format: str, lang: str, **wanted: Any
) -> Page[BreakAnswer] | Response:
    """List or export the breaks"""
    if format == "json":
        return queries.list_breaks(current_book(), reconciliation, limit, cursor, **wanted)
    return response_of(exports.breaks_file(current_book(), reconciliation, format, lang, **wanted))


@routes.post("/reconciliations/<reconciliation>/breaks/<int:number>/resolution")
@allow("cashier")
@routes.body(schemas.BreakResolutionBody)
@routes.answers(BreakAnswer)
def resolve_break(
    reconciliation: str, number: int, reason: str, amendment: str | None
) -> BreakAnswer:
    """Resolve a break"""
    by = current_user().name
    return service.resolve(current_book(), by, reconciliation, number, reason, amendment)


@routes.post("/reconciliations/<reconciliation>/booking")
@allow("cashier")
@routes.answers(BookedReconciliation)
def book_statement(reconciliation: str) -> BookedReconciliation:
    """Book a statement

    It makes what this source has booked equal what it now states, and touches no payout of the
    desk. While `booking.status` is `running`, a worker books the rest. 409 if the same file is
    booked under another source.
    """
    return booking.book_statement(current_book(), current_user().name, reconciliation)


@routes.get("/reconciliations/<reconciliation>/booking/preview")
@allow(*STAFF)
@routes.answers(BookingPreview)
def preview_booking(reconciliation: str) -> BookingPreview:
    """See what booking would move"""
    return booking.preview(current_book(), reconciliation)


@routes.post("/reconciliations/<reconciliation>/reversal")
@allow("cashier")
@routes.answers(BookedReconciliation)
def reverse_booking(reconciliation: str) -> BookedReconciliation:
    """Undo a booking

    New payouts bring each bet back to what the source's other bookings say. While
    `booking.status` is `reversing`, a worker does the rest.
    """
    return booking.reverse_booking(current_book(), current_user().name, reconciliation)
