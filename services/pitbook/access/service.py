"""Managing users, and telling whose a token is."""

import re
from collections.abc import Sequence

from pitbook.access.credentials import Credentials, hash_password, hash_token, new_credentials
from pitbook.access.projection import USERS
from pitbook.access.trail import note
from pitbook.access.users import COLUMNS, ROLES, User
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish
from pitbook_domain.errors import quoted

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
        raise InvalidError("A name has 1 to 64 letters, digits or . @ + - _ characters.", "name")
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        lock(connection, [USERS])
        if find_user(connection, name):
            raise ConflictError(f"There is already a user {quoted(name)}.", "name")
        credentials = _give_credentials(connection, name)
        _record(book, actor, "user_added", name=name, **grants)
    return credentials


def disable_user(book: Book, actor: str, name: str) -> None:
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        connection.execute("DELETE FROM sign_ins WHERE name = %s", (user.name,))
        if not user.is_disabled:
            _record(book, actor, "user_disabled", name=user.name)


def reset_user(book: Book, actor: str, name: str) -> Credentials:
    """New secrets in place of the old, which also lets a disabled user back in."""
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        credentials = _give_credentials(connection, user.name)
        _record(book, actor, "user_reset", name=user.name)
    return credentials


def change_roles(
    book: Book, actor: str, name: str, roles: Sequence[str], tables: Sequence[str] = ()
) -> None:
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        user = _locked_user(connection, name)
        _record(book, actor, "roles_changed", name=user.name, before=user.roles, **grants)


def list_users(book: Book) -> list[User]:
    with book.connection() as connection:
        return [User(*row) for row in connection.execute(f"SELECT {COLUMNS} FROM users ORDER BY 1")]


def find_user(connection: Connection, name: str) -> User | None:
    """In any letter case, so that two users cannot pass for each other."""
    if not NAME.fullmatch(name):
        return None
    query = f'SELECT {COLUMNS} FROM users WHERE lower(name) = lower(%s COLLATE "C")'
    row = connection.execute(query, (name,)).fetchone()
    return User(*row) if row else None


def user_of_token(book: Book, token: str) -> User | None:
    with book.connection() as connection:
        row = connection.execute(_BY_TOKEN, (hash_token(token),), binary=True).fetchone()
    return User(*row) if row else None


def _locked_user(connection: Connection, name: str) -> User:
    lock(connection, [USERS])
    user = find_user(connection, name)
    if user is None:
        raise NotFoundError(f"There is no user {quoted(name)}.", "name")
    return user


def _give_credentials(connection: Connection, name: str) -> Credentials:
    credentials = new_credentials()
    hashes = hash_password(credentials.password), hash_token(credentials.token)
    connection.execute(_SET_SECRETS, (name, *hashes))
    connection.execute("DELETE FROM sign_ins WHERE name = %s", (name,))
    return credentials


def _record(book: Book, actor: str, kind: str, **fields: object) -> None:
    publish(book, USERS, actor, kind, fields)
    note(book, actor, kind, **fields)


def _checked_grants(roles: Sequence[str], tables: Sequence[str]) -> dict[str, list[str]]:
    if not roles or not set(roles) <= set(ROLES):
        raise InvalidError(f"Give one or more of {', '.join(ROLES)}.", "roles")
    if tables and "feed" not in roles:
        raise InvalidError("Only a feed can be bound to tables.", "tables")
    if not all(0 < len(table) <= 80 and table.isprintable() for table in tables):
        raise InvalidError("Give each table's id, or cage:NAME for a cage.", "tables")
    return {"roles": [role for role in ROLES if role in roles], "tables": sorted(set(tables))}
