"""Adding a table, setting it up and retiring it."""

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.console.frame import STAFF, Area, _, confirm, done, later, typed, typed_number
from pitbook.console.frame.typed import unit_at
from pitbook.console.tables import form
from pitbook.log.waiting import let_settle
from pitbook.rounds.logged import read_station
from pitbook.rounds.queries import get_table, list_tables
from pitbook.tables import service
from pitbook.tables.openings import as_it_stands
from pitbook.tables.queries import retired_tables
from pitbook.web.routes import current_book
from pitbook_domain.errors import FieldError
from pitbook_domain.streams import table_stream

area = Area(__name__)

_READERS = (*STAFF, "admin")


@area.page("/tables", roles=_READERS)
def index() -> ResponseReturnValue:
    book = current_book()
    with book.connection() as connection:
        retired = retired_tables(connection)
    page = list_tables(book, 200, typed("cursor"))
    return render_template("tables/index.html", page=page, retired=retired, form=form)


@area.page("/new-table", roles=service.ROLES)
def new() -> ResponseReturnValue:
    return render_template("tables/new.html", form=form)


@area.action("/tables", roles=service.ROLES, back=new)
def add() -> ResponseReturnValue:
    table, currency = typed("table") or "", (typed("currency") or "").upper()
    decimals = typed_number("decimals")
    choices = form.typed_choices(unit_at(None, currency) if decimals is None else None)
    confirm(
        _("Add the table {table}, in {currency}?", table=table, currency=currency),
        _("Add the table"),
        details=[_("Its name and its currency can never change.")],
    )
    service.add_table(current_book(), current_user(), table, currency, decimals, choices)
    return _done(_("Table {table} is added, in {currency}.", table=table, currency=currency), table)


@area.page("/tables/<table>", roles=_READERS)
def show(table: str) -> ResponseReturnValue:
    book = current_book()
    with book.connection() as connection:
        return render_template(
            "tables/table.html",
            table=get_table(book, table),
            offers=read_station(connection, table).setup.rules.offers,
            is_retired=table in retired_tables(connection),
            form=form,
        )


@area.action("/tables/<table>/setup", roles=service.ROLES, back=show)
def set_up(table: str) -> ResponseReturnValue:
    book = current_book()
    standing = get_table(book, table)
    # Done before the question, which rolls it back, so that the question can say what changes.
    with book.transaction() as connection:
        was = as_it_stands(read_station(connection, table))
        choices = form.typed_choices(unit_at(table), was["rules"])
        service.set_up(book, current_user(), table, choices)
        details = form.differences(was, as_it_stands(read_station(connection, table)))
        if not details:
            raise FieldError(_("Nothing is changed."))
        details.append(_("Rounds that have begun keep the rules that they began under."))
        if (choices.kind, choices.is_shared) != (form.kind_of(standing), standing["shared"]):
            details.append(_("Changing its kind opens the table, if it is closed."))
        confirm(_("Change how {table} is set up?", table=table), _("Save"), details=details)
    return _done(_("Table {table} is set up, from its next round on.", table=table), table)


@area.action("/tables/<table>/retirement", roles=service.ROLES, back=show)
def retire(table: str) -> ResponseReturnValue:
    details = [_("It leaves the floor and the count sheet's forms. All that it recorded stays.")]
    if get_table(current_book(), table)["open"]:
        details.append(_("It is open, and will be closed with no count. Key in any closer first."))
    confirm(_("Retire {table}?", table=table), _("Retire"), details=details, danger=True)
    service.retire(current_book(), current_user(), table)
    return _done(_("Table {table} is retired.", table=table), table)


@area.action("/tables/<table>/restoration", roles=service.ROLES, back=show)
def restore(table: str) -> ResponseReturnValue:
    service.restore(current_book(), current_user(), table)
    return _done(_("Table {table} is back in use.", table=table), table)


def _done(message: str, table: str) -> ResponseReturnValue:
    let_settle(current_book(), table_stream(table))
    return done(message, url_for(".show", table=table))


area.menu(later("Tables"), index, icon="edit", section="admin", order=20)
