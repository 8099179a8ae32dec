"""Users, as the API shows them."""

from typing import Annotated, TypedDict

from pitbook.access.users import User
from pitbook_domain.answers import about


class UserAnswer(TypedDict):
    name: str
    roles: list[str]
    tables: Annotated[list[str], about("What a feed is bound to. Empty means all.")]
    disabled: bool
    expires: Annotated[str | None, about("The last day of access.")]
    expired: bool
    provisional: Annotated[bool, about("The password that the console showed is still in use.")]
    second_factor: bool
    single_sign_on: bool


class UserWithSecrets(UserAnswer):
    token: Annotated[str | None, about("Shown once: null when an Idempotency-Key is replayed.")]
    password: Annotated[str | None, about("Shown once, as the token is.")]


class ChangedPassword(TypedDict):
    name: str
    token: Annotated[str | None, about("Replaces a provisional token. Otherwise null.")]


def describe_user(user: User) -> UserAnswer:
    return {
        "name": user.name,
        "roles": user.roles,
        "tables": user.tables,
        "disabled": user.is_disabled,
        "expires": user.last_day.isoformat() if user.last_day else None,
        "expired": user.is_expired,
        "provisional": user.is_provisional,
        "second_factor": user.has_second_factor,
        "single_sign_on": user.subject is not None,
    }
