"""Routes for users, and for one's own password."""

from datetime import date
from typing import Any

from flask import Response, after_this_request, json, request

from pitbook.access import administering, passwords, service
from pitbook.access.answers import ChangedPassword, UserAnswer, UserWithSecrets, describe_user
from pitbook.access.credentials import Credentials
from pitbook.access.guard import ROLES, allow, current_user, takes_password
from pitbook.access.schemas import (
    NewPasswordSchema,
    NewUserSchema,
    UserExpirySchema,
    UserRolesSchema,
)
from pitbook.log.paging import Page, Pager, map_page
from pitbook.web.paging import PageQuery
from pitbook.web.routes import Routes, current_book

routes = Routes("Users", "Who may do what.")
_BY_NAME = Pager({"name": str})


@routes.post("/me/password")
@allow(*ROLES)
@takes_password
@routes.body(NewPasswordSchema)
@routes.answers(ChangedPassword)
def change_own_password(current: str, new: str) -> ChangedPassword:
    """Change your own password

    It ends your sign-ins to the console. An `Idempotency-Key` is not kept for this route.
    """
    user, address = current_user(), request.remote_addr or ""
    token = passwords.change_password(current_book(), user, current, new, address)
    return {"name": user.name, "token": token}


@routes.get("/users")
@allow("admin")
@routes.query(PageQuery)
@routes.answers(Page[UserAnswer])
def find_users(limit: int, cursor: str | None) -> Page[UserAnswer]:
    """List users"""
    users = service.list_users(current_book())
    return map_page(_BY_NAME.cut(users, lambda user: (user.name,), limit, cursor), describe_user)


@routes.post("/users")
@allow("admin")
@routes.body(NewUserSchema)
@routes.answers(UserWithSecrets, 201)
def add_user(name: str, **access: Any) -> UserWithSecrets:
    """Add a user"""
    return _shown_once(name, service.add_user(current_book(), current_user().name, name, **access))


@routes.get("/users/<name>")
@allow("admin")
@routes.answers(UserAnswer)
def get_user(name: str) -> UserAnswer:
    """Get a user"""
    return _user(name)


@routes.post("/users/<name>/disabling")
@allow("admin")
@routes.answers(UserAnswer)
def disable_user(name: str) -> UserAnswer:
    """Shut a user out at once"""
    administering.disable(current_book(), current_user(), name)
    return _user(name)


@routes.post("/users/<name>/enabling")
@allow("admin")
@routes.answers(UserAnswer)
def enable_user(name: str) -> UserAnswer:
    """Let a disabled user back in"""
    service.enable_user(current_book(), current_user().name, name)
    return _user(name)


@routes.post("/users/<name>/roles")
@allow("admin")
@routes.body(UserRolesSchema)
@routes.answers(UserAnswer)
def change_user_roles(name: str, **grants: Any) -> UserAnswer:
    """Replace a user's roles"""
    administering.change_roles(current_book(), current_user(), name, **grants)
    return _user(name)


@routes.post("/users/<name>/expiry")
@allow("admin")
@routes.body(UserExpirySchema)
@routes.answers(UserAnswer)
def change_user_expiry(name: str, expires: date | None) -> UserAnswer:
    """Set a user's last day of access"""
    administering.change_expiry(current_book(), current_user(), name, expires)
    return _user(name)


@routes.post("/users/<name>/reset")
@allow("admin")
@routes.answers(UserWithSecrets)
def reset_user(name: str) -> UserWithSecrets:
    """Give a user a new token and password"""
    return _shown_once(name, administering.reset(current_book(), current_user(), name))


@routes.post("/users/<name>/second-factor/reset")
@allow("admin")
@routes.answers(UserAnswer)
def reset_user_second_factor(name: str) -> UserAnswer:
    """Forget a user's second factor"""
    administering.reset_second_factor(current_book(), current_user(), name)
    return _user(name)


def _user(name: str) -> UserAnswer:
    return describe_user(service.get_user(current_book(), name))


def _shown_once(name: str, credentials: Credentials) -> UserWithSecrets:
    """An `Idempotency-Key` keeps the answer in the book, so the secrets join it only after that."""

    @after_this_request
    def add_secrets(response: Any) -> Response:
        sent: Response = response
        if sent.status_code < 300 and "Idempotent-Replayed" not in sent.headers:
            sent.set_data(json.dumps(sent.get_json() | credentials._asdict()))
        return sent

    return {**_user(name), "token": None, "password": None}
