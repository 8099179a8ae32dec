"""Uploading a statement, working through its breaks, and booking it."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.cashier.reconciliation import booking, exports, queries, service, uploads
from pitbook.cashier.reconciliation.answers import WholeReconciliation
from pitbook.console.frame import STAFF, Area, _, confirm, done, language, later, ngettext, typed
from pitbook.console.statements import upload_form, words
from pitbook.errors import ConflictError, InvalidError
from pitbook.files.errors import FileError
from pitbook.files.layouts import built_in
from pitbook.files.limits import STATEMENT_BYTES
from pitbook.files.reading import Reading
from pitbook.web.bodies import body_limit
from pitbook.web.downloads import response_of
from pitbook.web.routes import current_book

area = Area(__name__)
CASHIER = ["cashier"]
PAGE_ROWS = 50
ROWS_SHOWN = 10


@area.page("/statements", roles=STAFF)
def index() -> ResponseReturnValue:
    return render_template(
        "statements/index.html",
        page=queries.search(current_book(), PAGE_ROWS, request.args.get("cursor")),
        tables=list(uploads.scope_of(current_book(), None).currencies),
        layouts=list(built_in()),
        first=upload_form.first_values(request.args.get("after")),
        words=words,
    )


@area.action("/statements", roles=CASHIER, back=index)
@body_limit(STATEMENT_BYTES)
def upload() -> ResponseReturnValue:
    if not (file := request.files.get("file")):
        raise InvalidError(_("Choose a file."), "file")
    day, since, until = upload_form.period()
    # No default: under a name that nobody chose, a wallet's payments would count as new ones.
    if not (source := typed("source")):
        raise InvalidError(_("Say who paid."), "source")
    try:
        started = service.start(
            current_book(),
            current_user().name,
            file.stream,
            day,
            typed("table"),
            source,
            upload_form.options(),
            since=since,
            until=until,
            brand=typed("brand"),
            allow_empty=bool(typed("confirmed")),
        )
    except FileError as error:
        raise InvalidError(words.say(error)) from None
    except ConflictError as error:
        if any(fault.field == "allow_empty" for fault in error.faults):
            question = _("This file has no rows. Replace the earlier statement with it?")
            effect = _("Booking it would take back all that the earlier one booked.")
            confirm(question, _("Replace it"), details=[effect], danger=True)
        raise
    return done(_("The statement is uploaded."), url_for(".show", reconciliation=started))


@area.page("/statements/<reconciliation>", roles=STAFF)
def show(reconciliation: str) -> ResponseReturnValue:
    book, view = current_book(), _view()
    with book.snapshot() as connection:
        stored = queries.require(connection, reconciliation)
        account = queries.account_of(connection, stored)
        is_redacted = uploads.is_redacted(connection, stored)
        unresolved = queries.breaks_of(connection, stored.id, resolved=False)
        has_open_break = any(each["open"] for each in unresolved)
    found = queries.get(book, stored.id)
    only = view["only"]
    page = queries.list_breaks(
        book,
        stored.id,
        PAGE_ROWS,
        view["cursor"],
        kind=only if only in words.KINDS else None,
        resolved=False if only == "unresolved" else None,
    )
    return render_template(
        "statements/show.html",
        found=found,
        page=page,
        failure=account.failure and words.say(account.failure.as_error()),
        warnings=_warnings(account.reading),
        is_redacted=is_redacted,
        has_open_break=has_open_break,
        view=view,
        words=words,
        rows_shown=ROWS_SHOWN,
        **_what_booking_moves(found),
    )


@area.page("/statements/<reconciliation>/breaks.<any(csv, xlsx):format>", roles=STAFF)
def export(reconciliation: str, format: str) -> ResponseReturnValue:
    return response_of(exports.breaks_file(current_book(), reconciliation, format, language()))


@area.page("/statements/<reconciliation>/file", roles=STAFF)
def original(reconciliation: str) -> ResponseReturnValue:
    return response_of(exports.statement_file(current_book(), reconciliation))


@area.action("/statements/<reconciliation>/breaks/<int:number>", roles=CASHIER, back=show)
def resolve(reconciliation: str, number: int) -> ResponseReturnValue:
    reason, amendment = typed("reason") or "", typed("amendment")
    service.resolve(current_book(), current_user().name, reconciliation, number, reason, amendment)
    view = _view()
    back = url_for(".show", reconciliation=reconciliation, only=view["only"], cursor=view["cursor"])
    return done(_("Break {number} is resolved.", number=number), f"{back}#break-{number}")


@area.action("/statements/<reconciliation>/booking", roles=CASHIER, back=show)
def book(reconciliation: str) -> ResponseReturnValue:
    booked = booking.book_statement(current_book(), current_user().name, reconciliation)
    said = ngettext("{num} payout is recorded.", "{num} payouts are recorded.", booked["recorded"])
    return done(said, url_for(".show", reconciliation=reconciliation))


@area.action("/statements/<reconciliation>/reversal", roles=CASHIER, back=show)
def reverse(reconciliation: str) -> ResponseReturnValue:
    undone = booking.reverse_booking(current_book(), current_user().name, reconciliation)
    said = ngettext("{num} payout is reversed.", "{num} payouts are reversed.", undone["recorded"])
    return done(said, url_for(".show", reconciliation=reconciliation))


def _view() -> dict[str, str | None]:
    """Which breaks are shown. A form carries it along, so that its answer shows the same ones."""
    return {name: request.args.get(name) for name in ("only", "cursor")}


def _warnings(reading: Reading | None) -> list[str]:
    if reading is None:
        return []
    return [_(stored.message()) for stored in reading.warning_messages] or reading.warnings


def _what_booking_moves(found: WholeReconciliation) -> dict[str, object]:
    is_booked = found["booking"] is not None and found["booking"]["status"] != "reversed"
    if found["status"] != "done" or found["superseded_by"] or is_booked:
        return {}
    try:
        return {"preview": booking.preview(current_book(), found["id"])}
    except ConflictError as error:
        return {"cannot_book": _(error.detail)}


area.menu(later("Statements"), index, icon="scales", section="cage", order=20)
