"""Uploading a statement, working through its breaks, and booking it."""

from datetime import timedelta

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.cashier.reconciliation import booking, exports, queries, service, uploads
from pitbook.cashier.reconciliation.model import DEFAULT_SOURCE
from pitbook.console.frame import STAFF, Area, _, done, language, later, ngettext, typed, typed_day
from pitbook.console.frame.clock import today
from pitbook.console.statements import words
from pitbook.errors import InvalidError
from pitbook.files.errors import FileError
from pitbook.files.limits import STATEMENT_BYTES
from pitbook.files.options import ReadOptions
from pitbook.web.bodies import body_limit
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
        last_day=today() - timedelta(days=1),
        default_source=DEFAULT_SOURCE,
        words=words,
    )


@area.action("/statements", roles=CASHIER, back=index)
@body_limit(STATEMENT_BYTES)
def upload() -> ResponseReturnValue:
    file, day = request.files.get("file"), typed_day("day")
    if not file:
        raise InvalidError(_("Choose a file."), "file")
    if day is None:
        raise InvalidError(_("Give the gaming day."), "day")
    by, table, source = current_user().name, typed("table"), typed("source")
    try:
        started = service.start(current_book(), by, file.stream, day, table, source, _options())
    except FileError as error:
        raise InvalidError(words.say(error)) from None
    return done(_("The statement is uploaded."), url_for(".show", reconciliation=started))


@area.page("/statements/<reconciliation>", roles=STAFF)
def show(reconciliation: str) -> ResponseReturnValue:
    book, view = current_book(), _view()
    with book.snapshot() as connection:
        found = queries.require(connection, reconciliation)
        failure = queries.account_of(connection, found).failure
        kind = view["only"] if view["only"] in words.KINDS else None
        resolved = False if view["only"] == "unresolved" else None
        return render_template(
            "statements/show.html",
            found=queries.get(book, found.id),
            page=queries.list_breaks(book, found.id, PAGE_ROWS, view["cursor"], kind, resolved),
            failure=failure and words.say(failure.as_error()),
            is_redacted=uploads.is_redacted(connection, found),
            view=view,
            words=words,
            rows_shown=ROWS_SHOWN,
        )


@area.page("/statements/<reconciliation>/breaks.<any(csv, xlsx):format>", roles=STAFF)
def export(reconciliation: str, format: str) -> ResponseReturnValue:
    return exports.breaks_file(current_book(), reconciliation, format, language()).response()


@area.page("/statements/<reconciliation>/file", roles=STAFF)
def original(reconciliation: str) -> ResponseReturnValue:
    return exports.statement_file(current_book(), reconciliation).response()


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


def _view() -> dict[str, str | None]:
    """Which breaks are shown. A form carries it along, so that its answer shows the same ones."""
    return {name: request.args.get(name) for name in ("only", "cursor")}


def _options() -> ReadOptions:
    titles = {field: typed(f"column_{field}") for field in words.FIELDS}
    return ReadOptions(
        decimal=typed("decimal"),
        sheet=typed("sheet"),
        encoding=typed("encoding"),
        column=[f"{field}={title}" for field, title in titles.items() if title],
    )


area.menu(later("Statements"), index, icon="scales", section="cage", order=20)
