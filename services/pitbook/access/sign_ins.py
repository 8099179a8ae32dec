"""Signing in to the console. A sign-in is a row, so it ends on every machine at once."""

import secrets

from pitbook.access import attempts, second_factor
from pitbook.access.credentials import hash_token, is_password
from pitbook.access.events import SignedIn, SignedOut, SignInFailed
from pitbook.access.passwords import password_hash_of
from pitbook.access.service import find_user, locked_user
from pitbook.access.users import COLUMNS, HAS_ACCESS, User
from pitbook.errors import UnauthenticatedError
from pitbook.log.book import Book
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook.log.rows import read_row
from pitbook_domain.errors import Message

MINUTES_FOR_CODE = 10

_IS_LIVE = """
    started_at > now() - make_interval(hours => %(hours)s)
    AND used_at > now() - make_interval(mins => %(idle)s)
"""
_HOLDER = f"""
    SELECT {COLUMNS} FROM sign_ins JOIN users USING (name)
    WHERE ticket_hash = %(ticket)s AND {HAS_ACCESS}
"""
_USER_OF = f"{_HOLDER} AND NOT awaits_code AND {_IS_LIVE}"
_AWAITED = f"{_HOLDER} AND awaits_code AND started_at > now() - interval '{MINUTES_FOR_CODE} min'"


def sign_in(book: Book, name: str, password: str, address: str) -> str:
    """Check a password, and give the ticket that the browser then shows.

    If its user has a second factor, the ticket is good only for `give_code`.
    """
    name = name.strip()
    count_attempt_from(book, address)
    attempts.count(book, attempts.at_password(name))
    with book.connection() as connection:
        user = find_user(connection, name)
        checked = password_hash_of(connection, user)
    if is_password(password, checked) and user is not None:
        with book.transaction() as connection:
            user = locked_user(connection, user.name)
            # Hashing is slow and holds no lock, so the password may have changed meanwhile.
            if password_hash_of(connection, user) == checked:
                attempts.clear(connection, attempts.at_password(name))
                attempts.take_back(connection, attempts.from_address(address))
                return start(book, user.name, address, awaits_code=user.has_second_factor)
    # A name that is nobody's may be a password typed in the wrong box.
    note_failure(book, user.name if user else None, address)
    raise UnauthenticatedError(Message("The name or the password is wrong."))


def count_attempt_from(book: Book, address: str) -> None:
    attempts.count(book, attempts.from_address(address), attempts.MAX_ATTEMPTS_FROM_ADDRESS)


def user_awaiting_code(book: Book, ticket: str) -> User | None:
    with book.connection() as connection:
        return read_row(connection, User, _AWAITED, {"ticket": hash_token(ticket)})


def give_code(book: Book, ticket: str, code: str, address: str) -> str:
    """The second step. Gives a ticket in place of the first."""
    if user := user_awaiting_code(book, ticket):
        second_factor.spend_code(book, user.name, code, address)
        with book.transaction() as connection:
            locked_user(connection, user.name)
            query = "DELETE FROM sign_ins WHERE ticket_hash = %s"
            if connection.execute(query, (hash_token(ticket),)).rowcount:
                return start(book, user.name, address)
    raise UnauthenticatedError(Message("This sign-in has ended. Start again."))


def start(book: Book, name: str, address: str, *, awaits_code: bool = False) -> str:
    """A new ticket, for a user who has shown who they are."""
    ticket = secrets.token_urlsafe(32)
    with book.transaction() as connection:
        query = "INSERT INTO sign_ins (ticket_hash, name, awaits_code) VALUES (%s, %s, %s)"
        connection.execute(query, (hash_token(ticket), name, awaits_code))
        if not awaits_code:
            publish_event(book, name, SignedIn(name, address))
    return ticket


def note_failure(book: Book, name: str | None, address: str) -> None:
    publish_event(book, name or SYSTEM, SignInFailed(name, address))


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
        attempts.forget_old(connection)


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
