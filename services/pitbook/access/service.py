"""Managing users, and telling whose a token is."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

from msgspec import UNSET

from pitbook.access import attempts, events
from pitbook.access.credentials import Credentials, hash_password, hash_token, new_credentials
from pitbook.access.events import USERS
from pitbook.access.users import COLUMNS, HAS_ACCESS, ROLES, User, name_key
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.log.rows import read_row, read_rows
from pitbook_domain.errors import Message, joined, quoted, term

NAME = re.compile(r"\w[\w.@+-]{0,63}")

_BY_TOKEN = f"""
    SELECT {COLUMNS} FROM secrets JOIN users USING (name) WHERE token_hash = %b AND {HAS_ACCESS}
"""
_BY_NAME = f'SELECT {COLUMNS} FROM users WHERE lower(name) = lower(%s COLLATE "C")'
_SET_SECRETS = """
    INSERT INTO secrets (name, password_hash, token_hash) VALUES (%s, %s, %s) ON CONFLICT (name)
    DO UPDATE SET password_hash = excluded.password_hash, token_hash = excluded.token_hash
"""


def add_user(
    book: Book,
    actor: str,
    name: str,
    roles: Sequence[str],
    tables: Sequence[str] = (),
    *,
    expires: date | None = None,
    provisional: bool = False,
) -> Credentials:
    """Secrets that the console shows an admin are `provisional`: their user must replace them."""
    name = unicodedata.normalize("NFC", name)
    if not NAME.fullmatch(name):
        cause = Message("A name has 1 to 64 letters, digits or . @ + - _ characters.")
        raise InvalidError(cause, "name")
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        lock(connection, [USERS])
        if taken := _namesakes(connection, name):
            raise ConflictError(
                Message("There is already a user {name}.", name=quoted(taken[0])), "name"
            )
        credentials = _give_credentials(connection, name)
        publish_event(book, actor, events.UserAdded(name, *grants, provisional or UNSET))
        if expires:
            change_expiry(book, actor, name, expires)
    return credentials


def disable_user(book: Book, actor: str, name: str) -> None:
    with book.transaction() as connection:
        user = locked_user(connection, name)
        end_sign_ins(connection, user.name)
        if not user.is_disabled:
            publish_event(book, actor, events.UserDisabled(user.name))


def enable_user(book: Book, actor: str, name: str) -> None:
    """Undo a disabling. The password and the token are those that the user had."""
    with book.transaction() as connection:
        user = locked_user(connection, name)
        if user.is_disabled:
            attempts.clear(connection, attempts.at_password(user.name))
            publish_event(book, actor, events.UserEnabled(user.name))


def reset_user(book: Book, actor: str, name: str, *, provisional: bool = False) -> Credentials:
    """New secrets in place of the old, which also lets a disabled or locked user back in."""
    with book.transaction() as connection:
        user = locked_user(connection, name)
        credentials = _give_credentials(connection, user.name)
        publish_event(book, actor, events.UserReset(user.name, provisional or UNSET))
    return credentials


def change_roles(
    book: Book,
    actor: str,
    name: str,
    roles: Sequence[str],
    tables: Sequence[str] = (),
    *,
    provisional: bool = False,
) -> None:
    grants = _checked_grants(roles, tables)
    with book.transaction() as connection:
        user = locked_user(connection, name)
        if grants != (user.roles, user.tables):
            changed = events.RolesChanged(user.name, user.roles, *grants, provisional or UNSET)
            publish_event(book, actor, changed)


def change_expiry(book: Book, actor: str, name: str, last_day: date | None) -> None:
    """Access ends at the midnight that ends `last_day`, on the casino's clock. None is never."""
    day = end = None
    if last_day:
        midnight = datetime.combine(last_day + timedelta(days=1), time(), book.calendar.zone)
        day, end = last_day.isoformat(), midnight.astimezone(UTC).isoformat()
    with book.transaction() as connection:
        user = locked_user(connection, name)
        if user.is_expired:
            end_sign_ins(connection, user.name)
        if user.last_day != last_day:
            publish_event(book, actor, events.ExpiryChanged(user.name, day, end))


def list_users(book: Book) -> list[User]:
    with book.connection() as connection:
        return read_rows(connection, User, f"SELECT {COLUMNS} FROM users ORDER BY name")


def get_user(book: Book, name: str) -> User:
    with book.connection() as connection:
        return _known_user(connection, name)


def find_user(connection: Connection, name: str) -> User | None:
    """In any letter case and Unicode form, so that two users cannot pass for each other.

    The first release told `Zoé` from `ZOÉ`. Where a book has both, each keeps its own spelling.
    """
    for spelling in dict.fromkeys((name, unicodedata.normalize("NFC", name))):
        if NAME.fullmatch(spelling) and (user := read_row(connection, User, _BY_NAME, (spelling,))):
            return user
    namesakes = _namesakes(connection, name)
    return read_row(connection, User, _BY_NAME, namesakes) if len(namesakes) == 1 else None


def user_of_token(book: Book, token: str) -> User | None:
    with book.connection() as connection:
        # Every request comes here, so it skips the lookup of columns by name.
        row = connection.execute(_BY_TOKEN, (hash_token(token),), binary=True).fetchone()
    return User(*row) if row else None


def locked_user(connection: Connection, name: str) -> User:
    """No user changes until this transaction ends."""
    lock(connection, [USERS])
    return _known_user(connection, name)


def end_sign_ins(connection: Connection, name: str, but_ticket: str = "") -> None:
    query = "DELETE FROM sign_ins WHERE name = %s AND ticket_hash <> %s"
    connection.execute(query, (name, hash_token(but_ticket)))


def _known_user(connection: Connection, name: str) -> User:
    user = find_user(connection, name)
    if user is None:
        raise NotFoundError(Message("There is no user {name}.", name=quoted(name)), "name")
    return user


def _namesakes(connection: Connection, name: str) -> list[str]:
    """Compared here, since how Postgres folds case depends on the server's locale."""
    key, names = name_key(name), connection.execute("SELECT name FROM users ORDER BY name")
    return [held for (held,) in names if name_key(held) == key]


def _give_credentials(connection: Connection, name: str) -> Credentials:
    credentials = new_credentials()
    hashes = hash_password(credentials.password), hash_token(credentials.token)
    connection.execute(_SET_SECRETS, (name, *hashes))
    end_sign_ins(connection, name)
    attempts.clear(connection, attempts.at_password(name), attempts.at_code(name))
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
