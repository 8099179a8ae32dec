"""Adding users, changing their roles, and shutting them out."""

from datetime import date, datetime

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access import administering, service
from pitbook.access.credentials import Credentials
from pitbook.access.guard import current_user
from pitbook.access.users import ROLES
from pitbook.console.frame import Area, _, confirm, done, formats, later, typed, typed_day, wording
from pitbook.errors import InvalidError
from pitbook.web.routes import current_book

area = Area(__name__)
ADMIN = ["admin"]


@area.page("/users", roles=ADMIN)
def index() -> ResponseReturnValue:
    users = service.list_users(current_book())
    return render_template("users/index.html", users=users, roles=ROLES)


@area.page("/users/<name>", roles=ADMIN)
def show(name: str) -> ResponseReturnValue:
    user = service.get_user(current_book(), name)
    return render_template("users/user.html", user=user, roles=ROLES)


@area.action("/users", roles=ADMIN, back=index)
def add() -> ResponseReturnValue:
    name = typed("name") or ""
    credentials = service.add_user(
        current_book(), current_user().name, name, *_grants(), expires=_last_day(), provisional=True
    )
    return _shown_once(name, credentials, _("{name} is added.", name=name))


@area.action("/users/<name>/roles", roles=ADMIN, back=show)
def change_roles(name: str) -> ResponseReturnValue:
    roles, tables = _grants()
    administering.change_roles(current_book(), current_user(), name, roles, tables, in_console=True)
    named = ", ".join(wording.word(wording.ROLES, role) for role in roles)
    return _done(name, _("{name} is now: {roles}.", name=name, roles=named))


@area.action("/users/<name>/expiry", roles=ADMIN, back=show)
def change_expiry(name: str) -> ResponseReturnValue:
    day = _last_day()
    administering.change_expiry(current_book(), current_user(), name, day)
    if day is None:
        return _done(name, _("{name} has no last day.", name=name))
    return _done(name, _("The last day of {name} is {day}.", name=name, day=formats.day(day)))


@area.action("/users/<name>/reset", roles=ADMIN, back=show)
def reset(name: str) -> ResponseReturnValue:
    user = service.get_user(current_book(), name)
    details = [_("The old password and token will stop working.")]
    if user.is_disabled:
        details.append(_("This also lets a disabled user back in."))
    confirm(_("Reset {name}?", name=user.name), _("Reset"), details=details, danger=True)
    credentials = administering.reset(current_book(), current_user(), name, in_console=True)
    return _shown_once(name, credentials, _("{name} is reset.", name=user.name))


@area.action("/users/<name>/second-factor/reset", roles=ADMIN, back=show)
def reset_factor(name: str) -> ResponseReturnValue:
    question = _("Remove the second factor of {name}?", name=name)
    details = [_("Make sure that it is they who ask. Their password alone will then let them in.")]
    confirm(question, _("Remove the second factor"), details=details, danger=True)
    administering.reset_second_factor(current_book(), current_user(), name)
    return _done(name, _("{name} has no second factor.", name=name))


@area.action("/users/<name>/disabling", roles=ADMIN, back=show)
def disable(name: str) -> ResponseReturnValue:
    details = [_("Their sign-ins and their token stop at once. You can enable them again.")]
    confirm(_("Disable {name}?", name=name), _("Disable"), details=details, danger=True)
    administering.disable(current_book(), current_user(), name)
    return _done(name, _("{name} is disabled.", name=name))


@area.action("/users/<name>/enabling", roles=ADMIN, back=show)
def enable(name: str) -> ResponseReturnValue:
    service.enable_user(current_book(), current_user().name, name)
    return _done(name, _("{name} is enabled.", name=name))


def _done(name: str, message: str) -> ResponseReturnValue:
    return done(message, url_for(".show", name=name))


def _shown_once(name: str, credentials: Credentials, message: str) -> ResponseReturnValue:
    user = service.get_user(current_book(), name)
    page = render_template("users/credentials.html", user=user, credentials=credentials)
    said = message + " " + _("The password was shown once.")
    return done(said, url_for(".show", name=user.name), page=page)


def _grants() -> tuple[list[str], list[str]]:
    roles = request.form.getlist("roles")
    if not roles:
        raise InvalidError(_("Tick at least one role."), "roles")
    tables = (table.strip() for table in (typed("tables") or "").split(","))
    return roles, [table for table in tables if table]


def _last_day() -> date | None:
    day = typed_day("expires")
    if day and day < datetime.now(current_book().calendar.zone).date():
        raise InvalidError(_("That day has passed."), "expires")
    return day


area.menu(later("Users"), index, icon="users", section="admin")
