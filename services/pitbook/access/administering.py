"""What an admin does to users, in the console or the API. Unlike the shell, an admin has limits."""

from collections.abc import Sequence
from datetime import date

from pitbook.access import second_factor, service
from pitbook.access.credentials import Credentials
from pitbook.access.users import User
from pitbook.errors import ConflictError
from pitbook.log.book import Book
from pitbook_domain.errors import Message


def reset(book: Book, admin: User, name: str, *, in_console: bool = False) -> Credentials:
    user = _with_password(_another(book, admin, name))
    return service.reset_user(book, admin.name, user.name, provisional=in_console)


def change_roles(
    book: Book,
    admin: User,
    name: str,
    roles: Sequence[str],
    tables: Sequence[str] = (),
    *,
    in_console: bool = False,
) -> None:
    user = _with_password(_another(book, admin, name))
    # A feed's secrets are known to whoever set it up, and must not come to speak for a person.
    is_promoted = in_console and user.roles == ["feed"] and set(roles) != {"feed"}
    service.change_roles(book, admin.name, user.name, roles, tables, provisional=is_promoted)


def change_expiry(book: Book, admin: User, name: str, last_day: date | None) -> None:
    service.change_expiry(book, admin.name, _another(book, admin, name).name, last_day)


def disable(book: Book, admin: User, name: str) -> None:
    service.disable_user(book, admin.name, _another(book, admin, name).name)


def reset_second_factor(book: Book, admin: User, name: str) -> None:
    second_factor.reset(book, admin.name, _another(book, admin, name).name)


def _another(book: Book, admin: User, name: str) -> User:
    """Or an admin could give themselves a role that moves money, or lock the last admin out."""
    user = service.get_user(book, name)
    if user.name == admin.name:
        raise ConflictError(Message("Another admin must change your own access."))
    return user


def _with_password(user: User) -> User:
    if user.subject:
        raise ConflictError(
            Message("The identity provider keeps the sign-in and roles of {name}.", name=user.name)
        )
    return user
