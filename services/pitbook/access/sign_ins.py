"""Signing in to the console. A sign-in is a row, so it ends on every machine at once."""

import secrets

from pitbook.access.credentials import hash_token, is_password
from pitbook.access.events import SignedIn, SignedOut, SignInFailed
from pitbook.access.service import find_user
from pitbook.access.users import COLUMNS, User
from pitbook.errors import ThrottledError, UnauthenticatedError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.log.rows import read_row
from pitbook_domain.errors import Message, quoted

THROTTLE_MINUTES = 5
MAX_ATTEMPTS_FOR_NAME = 5
MAX_ATTEMPTS_FROM_ADDRESS = 100

_COUNT_ATTEMPT = """
    INSERT INTO sign_in_attempts AS held (counter, attempts) VALUES (%(counter)s, 1)
    ON CONFLICT (counter) DO UPDATE SET
        attempts = CASE WHEN held.since > now() - %(window)s THEN held.attempts + 1 ELSE 1 END,
        since = CASE WHEN held.since > now() - %(window)s THEN held.since ELSE now() END
    RETURNING attempts
""".replace("%(window)s", f"interval '{THROTTLE_MINUTES} minutes'")
_IS_LIVE = """
    started_at > now() - make_interval(hours => %(hours)s)
    AND used_at > now() - make_interval(mins => %(idle)s)
"""
_USER_OF = f"""
    SELECT {COLUMNS} FROM sign_ins JOIN users USING (name)
    WHERE ticket_hash = %(ticket)s AND NOT is_disabled AND {_IS_LIVE}
"""


def sign_in(book: Book, name: str, password: str, address: str) -> str:
    """Check a password, and give the ticket that the browser then shows."""
    name = name.strip()
    by_name, by_address = f"name {quoted(name.lower())}", f"address {quoted(address)}"
    with book.connection() as connection:
        # Counted before the check, so that guesses sent at once are all counted.
        is_throttled = (
            _count_attempt(connection, by_address) > MAX_ATTEMPTS_FROM_ADDRESS
            or _count_attempt(connection, by_name) > MAX_ATTEMPTS_FOR_NAME
        )
        user = find_user(connection, name)
        password_hash = _password_hash(connection, user)
    if is_throttled:
        raise ThrottledError(
            Message("Too many failed sign-ins. Wait {wait} minutes.", wait=THROTTLE_MINUTES)
        )
    if not is_password(password[:1024], password_hash) or user is None:
        # A name that is nobody's may be a password typed in the wrong box.
        known = user.name if user else None
        publish_event(book, known or SYSTEM, SignInFailed(known, address))
        raise UnauthenticatedError(Message("The name or the password is wrong."))
    ticket = secrets.token_urlsafe(32)
    with book.transaction() as connection:
        connection.execute("DELETE FROM sign_in_attempts WHERE counter = %s", (by_name,))
        connection.execute(
            "UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE counter = %s", (by_address,)
        )
        connection.execute("INSERT INTO sign_ins VALUES (%s, %s)", (hash_token(ticket), user.name))
        publish_event(book, user.name, SignedIn(user.name, address))
    return ticket


def user_of_ticket(book: Book, ticket: str, *, is_activity: bool = True) -> User | None:
    """A page that refreshes by itself is no activity, and does not put off the end."""
    values = _lifetimes(book) | {"ticket": hash_token(ticket)}
    with book.connection() as connection:
        user = read_row(connection, User, _USER_OF, values)
        if user and is_activity:
            touch = "UPDATE sign_ins SET used_at = now() WHERE ticket_hash = %(ticket)s"
            connection.execute(touch, values)
    return user


def sign_out(book: Book, ticket: str) -> None:
    with book.transaction() as connection:
        query = "DELETE FROM sign_ins WHERE ticket_hash = %s RETURNING name"
        for (name,) in connection.execute(query, (hash_token(ticket),)).fetchall():
            publish_event(book, name, SignedOut(name))


def forget_ended(book: Book) -> None:
    with book.connection() as connection:
        connection.execute(f"DELETE FROM sign_ins WHERE NOT ({_IS_LIVE})", _lifetimes(book))
        connection.execute("DELETE FROM sign_in_attempts WHERE since < now() - interval '1 hour'")


def cookie_secret(book: Book) -> str:
    """Signs CSRF tokens and messages, the same on every machine. It grants no access."""
    with book.connection() as connection:
        return str(connection.execute("SELECT secret FROM cookie_secret").fetchall()[0][0])


def _lifetimes(book: Book) -> dict[str, object]:
    settings = book.settings
    return {
        "hours": settings.number("sign_in_hours", 12),
        "idle": settings.number("sign_in_idle_minutes", 120),
    }


def _count_attempt(connection: Connection, counter: str) -> int:
    return int(connection.execute(_COUNT_ATTEMPT, {"counter": counter}).fetchall()[0][0])


def _password_hash(connection: Connection, user: User | None) -> str | None:
    if user is None or user.is_disabled:
        return None
    query = "SELECT password_hash FROM secrets WHERE name = %s"
    row = connection.execute(query, (user.name,)).fetchone()
    return row[0] if row else None
