"""Managing users, and telling whose a token is."""

import re
from collections.abc import Sequence

from pitbook.access.credentials import Credentials, hash_password, hash_token, new_credentials
from pitbook.access.events import USERS, RolesChanged, UserAdded, UserDisabled, UserReset
from pitbook.access.users import COLUMNS, ROLES, User
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.rows import read_row, read_rows
from pitbook_domain.errors import Message, joined, quoted, term

NAME = re.compile(r"\w[\w.@+-]{0,63}")

_BY_TOKEN = f"""
    SELECT {COLUMNS} FROM secrets JOIN users USING (name) WHERE token_hash = %b AND NOT is_disabled
"""
_SET_SECRETS = """
    INSERT INTO secrets (name, password_hash, token_hash) VALUES (%s, %s, %s) ON CONFLICT (name)
    DO UPDATE SET password_hash = excluded.password_hash, token_hash = excluded.token_hash
"""


def add_user(
    book: Book, actor: str, name: str, roles: Sequence[str], tables: Sequence[str] = ()
) -> Credentials:
    if not NAME.fullmatch(name):
        cause = Message("A name has 1 to 64 letters, digits or . @ + - _ characters.")
        raise InvalidError(cause, "name")
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        lock(connection, [USERS])
        if find_user(connection, name):
            raise ConflictError(
                Message("There is already a user {name}.", name=quoted(name)), "name"
            )
        credentials = _give_credentials(connection, name)
        publish_event(book, actor, UserAdded(name, *grants))
    return credentials


def disable_user(book: Book, actor: str, name: str) -> None:
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        connection.execute("DELETE FROM sign_ins WHERE name = %s", (user.name,))
        if not user.is_disabled:
            publish_event(book, actor, UserDisabled(user.name))


def reset_user(book: Book, actor: str, name: str) -> Credentials:
    """New secrets in place of the old, which also lets a disabled user back in."""
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        credentials = _give_credentials(connection, user.name)
        publish_event(book, actor, UserReset(user.name))
    return credentials


def change_roles(
    book: Book, actor: str, name: str, roles: Sequence[str], tables: Sequence[str] = ()
) -> None:
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        publish_event(book, actor, RolesChanged(user.name, user.roles, *grants))


def list_users(book: Book) -> list[User]:
    with book.connection() as connection:
        return read_rows(connection, User, f"SELECT {COLUMNS} FROM users ORDER BY name")


def find_user(connection: Connection, name: str) -> User | None:
    """In any letter case, so that two users cannot pass for each other."""
    if not NAME.fullmatch(name):
        return None
    query = f'SELECT {COLUMNS} FROM users WHERE lower(name) = lower(%s COLLATE "C")'
    return read_row(connection, User, query, (name,))


def user_of_token(book: Book, token: str) -> User | None:
    with book.connection() as connection:
        # Every request comes here, so it skips the lookup of columns by name.
        row = connection.execute(_BY_TOKEN, (hash_token(token),), binary=True).fetchone()
    return User(*row) if row else None


def _locked_user(connection: Connection, name: str) -> User:
    lock(connection, [USERS])
    user = find_user(connection, name)
    if user is None:
        raise NotFoundError(Message("There is no user {name}.", name=quoted(name)), "name")
    return user


def _give_credentials(connection: Connection, name: str) -> Credentials:
    credentials = new_credentials()
    hashes = hash_password(credentials.password), hash_token(credentials.token)
    connection.execute(_SET_SECRETS, (name, *hashes))
    connection.execute("DELETE FROM sign_ins WHERE name = %s", (name,))
    return credentials


def _checked_grants(roles: Sequence[str], tables: Sequence[str]) -> tuple[list[str], list[str]]:
    if not roles or not set(roles) <= set(ROLES):
        cause = Message("Give one or more of {roles}.", roles=joined(map(term, ROLES)))
        raise InvalidError(cause, "roles")
    if tables and "feed" not in roles:
        raise InvalidError(Message("Only a feed can be bound to tables."), "tables")
    if not all(0 < len(table) <= 80 and table.isprintable() for table in tables):
        raise InvalidError(Message("Give each table's id, or cage:NAME for a cage."), "tables")
    return [role for role in ROLES if role in roles], sorted(set(tables))
