"""Adding users, changing their roles, and shutting them out."""

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from pitbook.access import service
from pitbook.access.guard import current_user
from pitbook.access.users import ROLES
from pitbook.console.frame import Area, _, done, later, typed
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.web.routes import current_book
from pitbook_domain.errors import quoted

area = Area(__name__)
ADMIN = ["admin"]


@area.page("/users", roles=ADMIN)
def index() -> ResponseReturnValue:
    users = service.list_users(current_book())
    return render_template("users/index.html", users=users, roles=ROLES)


@area.page("/users/<name>", roles=ADMIN)
def show(name: str) -> ResponseReturnValue:
    with current_book().connection() as connection:
        user = service.find_user(connection, name)
    if user is None:
        raise NotFoundError(_("There is no user {name}.", name=quoted(name)))
    return render_template("users/user.html", user=user, roles=ROLES)


@area.action("/users", roles=ADMIN, back=index)
def add() -> ResponseReturnValue:
    name = typed("name") or ""
    credentials = service.add_user(current_book(), current_user().name, name, *_grants())
    return render_template("users/credentials.html", name=name, credentials=credentials)


@area.action("/users/<name>/roles", roles=ADMIN, back=show)
def change_roles(name: str) -> ResponseReturnValue:
    _refuse_own(name)
    service.change_roles(current_book(), current_user().name, name, *_grants())
    return done(_("The roles are saved."), url_for(".show", name=name))


@area.action("/users/<name>/reset", roles=ADMIN, back=show)
def reset(name: str) -> ResponseReturnValue:
    credentials = service.reset_user(current_book(), current_user().name, name)
    return render_template("users/credentials.html", name=name, credentials=credentials)


@area.action("/users/<name>/disabling", roles=ADMIN, back=show)
def disable(name: str) -> ResponseReturnValue:
    _refuse_own(name)
    service.disable_user(current_book(), current_user().name, name)
    return done(_("{name} is disabled.", name=name), url_for(".index"))


def _grants() -> tuple[list[str], list[str]]:
    roles = request.form.getlist("roles")
    if not roles:
        raise InvalidError(_("Tick at least one role."), "roles")
    tables = (table.strip() for table in (typed("tables") or "").split(","))
    return roles, [table for table in tables if table]


def _refuse_own(name: str) -> None:
    """Or an admin could give themselves a role that moves money, or lock the last admin out."""
    if name.lower() == current_user().name.lower():
        raise ConflictError(_("Another admin must change your own access."))


area.menu(later("Users"), index, icon="users", section="admin")
