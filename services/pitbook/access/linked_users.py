"""Users who sign in through the identity provider, which also decides their roles."""

from collections.abc import Mapping
from typing import Any

from pitbook.access import attempts, service, sign_ins
from pitbook.access.events import USERS, UserLinked
from pitbook.access.provider import Provider
from pitbook.access.users import COLUMNS, User
from pitbook.errors import ConflictError, ForbiddenError, InvalidError, RefusalError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.log.rows import read_row
from pitbook_domain.errors import Message, quoted

MAX_SUBJECT_LENGTH = 255


def sign_in(book: Book, provider: Provider, claims: Mapping[str, Any], address: str) -> str:
    """Gives a ticket. A person is known by their subject, since a name can pass to another."""
    subject, roles = _checked(str(claims["sub"])), provider.roles_of(_groups(provider, claims))
    user = None
    try:
        with book.transaction() as connection:
            lock(connection, [USERS])
            user = _linked_to(connection, provider, subject)
            if user and not user.has_access:
                raise ForbiddenError(Message("Your access to this book has ended. Ask an admin."))
            if roles:
                name = user.name if user else _add(book, provider, claims, roles)
                service.change_roles(book, SYSTEM, name, roles)
                attempts.take_back(connection, attempts.from_address(address))
                return sign_ins.start(book, name, address)
            if user:
                service.end_sign_ins(connection, user.name)
        raise ForbiddenError(Message("None of your groups has a role in this book."))
    except RefusalError:
        sign_ins.note_failure(book, user.name if user else None, address)
        raise


def link(book: Book, actor: str, name: str, provider: Provider, subject: str) -> None:
    """From now on only the provider signs this user in: their own secrets are forgotten."""
    with book.transaction() as connection:
        user = service.locked_user(connection, name)
        if holder := _linked_to(connection, provider, _checked(subject)):
            if holder.name == user.name:
                return
            raise ConflictError(Message("That subject is already {name}.", name=holder.name))
        connection.execute("DELETE FROM secrets WHERE name = %s", (user.name,))
        connection.execute("DELETE FROM second_factors WHERE name = %s", (user.name,))
        service.end_sign_ins(connection, user.name)
        publish_event(book, actor, UserLinked(user.name, provider.issuer, subject))


def _add(book: Book, provider: Provider, claims: Mapping[str, Any], roles: list[str]) -> str:
    subject = str(claims["sub"])
    name = str(claims.get(provider.name_claim) or claims.get("email") or subject)
    try:
        service.add_user(book, SYSTEM, name, roles)
    except ConflictError:
        cause = Message(
            "The book already has a user {name}. If that is you, ask for it to be linked to "
            "the subject {subject}.",
            name=quoted(name),
            subject=subject,
        )
        raise ConflictError(cause) from None
    link(book, SYSTEM, name, provider, subject)
    return service.get_user(book, name).name


def _linked_to(connection: Connection, provider: Provider, subject: str) -> User | None:
    query = f"SELECT {COLUMNS} FROM users WHERE issuer = %s AND subject = %s"
    return read_row(connection, User, query, (provider.issuer, subject))


def _groups(provider: Provider, claims: Mapping[str, Any]) -> list[str]:
    """Some providers send a lone group as text."""
    groups = claims.get(provider.groups_claim)
    return [one for one in (groups if isinstance(groups, list) else [groups]) if type(one) is str]


def _checked(subject: str) -> str:
    if not (0 < len(subject) <= MAX_SUBJECT_LENGTH and subject.isprintable()):
        raise InvalidError(Message("A subject has 1 to 255 printable characters."), "subject")
    return subject
