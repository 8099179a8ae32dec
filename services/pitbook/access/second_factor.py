"""The second factor: codes from an authenticator app (RFC 6238), and recovery codes."""

import hmac
import re
import time

import pyotp

from pitbook.access import attempts
from pitbook.access.credentials import hash_token, legible_secret
from pitbook.access.events import (
    CodeRefused,
    RecoveryCodeUsed,
    SecondFactorAdded,
    SecondFactorRemoved,
)
from pitbook.access.service import end_sign_ins, locked_user
from pitbook.access.users import ROLES, User
from pitbook.errors import ConflictError, InvalidError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import publish_event
from pitbook.settings import Settings
from pitbook_domain.errors import Message

STEP_SECONDS = 30
RECOVERY_CODES = 10

_OFFER = """
    UPDATE sign_ins SET offered_secret = coalesce(offered_secret, %s) WHERE ticket_hash = %s
    RETURNING offered_secret
"""
# Each checks and spends in one statement, so that of two who send a code at once, one fails.
_SPEND_STEP = """
    UPDATE second_factors SET last_step = %(step)s WHERE name = %(name)s AND last_step < %(step)s
"""
_SPEND_RECOVERY_CODE = """
    UPDATE second_factors SET recovery_hashes = array_remove(recovery_hashes, %(hash)s)
    WHERE name = %(name)s AND %(hash)s = ANY(recovery_hashes)
"""


def roles_that_need_it(settings: Settings) -> set[str]:
    roles = set(settings.text("second_factor_roles").lower().replace(",", " ").split())
    if not roles <= set(ROLES):
        raise settings.refusal("second_factor_roles", f"Give some of {', '.join(ROLES)}.")
    return roles


def is_required(settings: Settings, user: User) -> bool:
    """For those who sign in through it, the identity provider asks for its own."""
    return user.subject is None and user.has(*roles_that_need_it(settings))


def offered_secret(book: Book, ticket: str) -> str:
    """One for each sign-in, so that a reload still shows the one that was scanned."""
    secret = pyotp.random_base32()
    with book.connection() as connection:
        row = connection.execute(_OFFER, (secret, hash_token(ticket))).fetchone()
    return str(row[0]) if row else secret


def address_for_app(settings: Settings, user: User, secret: str) -> str:
    issuer = f"Pitbook {settings.casino}".replace(":", " ")
    return pyotp.TOTP(secret).provisioning_uri(user.name, issuer_name=issuer)


def add(book: Book, user: User, ticket: str, code: str) -> list[str]:
    """Takes the offered secret once a code shows that the app has it. Gives the recovery codes."""
    with book.transaction() as connection:
        user = locked_user(connection, user.name)
        if user.has_second_factor or user.subject:
            raise ConflictError(Message("You already have a second factor."))
        secret = offered_secret(book, ticket)
        if (step := _step_of(secret, _bare(code))) is None:
            raise _wrong_code()
        codes = [legible_secret(4, 4) for _ in range(RECOVERY_CODES)]
        row = (user.name, secret, step, [hash_token(_bare(one)) for one in codes])
        connection.execute("INSERT INTO second_factors VALUES (%s, %s, %s, %s)", row)
        end_sign_ins(connection, user.name, ticket)
        connection.execute("UPDATE sign_ins SET offered_secret = NULL WHERE name = %s", row[:1])
        publish_event(book, user.name, SecondFactorAdded(user.name))
    return codes


def spend_code(book: Book, name: str, code: str, address: str) -> None:
    """Refuses a code that is wrong, or that was used before."""
    attempts.count(book, attempts.at_code(name))
    with book.transaction() as connection:
        is_from_app = _spend_step(connection, name, _bare(code))
        recovery = {"name": name, "hash": hash_token(_bare(code))}
        if is_from_app or connection.execute(_SPEND_RECOVERY_CODE, recovery).rowcount:
            attempts.clear(connection, attempts.at_code(name))
            if not is_from_app:
                publish_event(book, name, RecoveryCodeUsed(name))
            return
    publish_event(book, name, CodeRefused(name, address))
    raise _wrong_code()


def remove_own(book: Book, user: User, ticket: str, code: str, address: str) -> None:
    spend_code(book, user.name, code, address)
    reset(book, user.name, user.name, ticket)


def reset(book: Book, actor: str, name: str, but_ticket: str = "") -> None:
    """Forget a user's app and recovery codes, as when their phone is lost."""
    with book.transaction() as connection:
        user = locked_user(connection, name)
        if user.has_second_factor:
            connection.execute("DELETE FROM second_factors WHERE name = %s", (user.name,))
            end_sign_ins(connection, user.name, but_ticket)
            attempts.clear(connection, attempts.at_code(user.name))
            publish_event(book, actor, SecondFactorRemoved(user.name))


def recovery_codes_left(book: Book, user: User) -> int:
    query = "SELECT cardinality(recovery_hashes) FROM second_factors WHERE name = %s"
    with book.connection() as connection:
        row = connection.execute(query, (user.name,)).fetchone()
    return int(row[0]) if row else 0


def _spend_step(connection: Connection, name: str, code: str) -> bool:
    query = "SELECT secret FROM second_factors WHERE name = %s"
    row = connection.execute(query, (name,)).fetchone()
    if row is None or (step := _step_of(row[0], code)) is None:
        return False
    return bool(connection.execute(_SPEND_STEP, {"name": name, "step": step}).rowcount)


def _step_of(secret: str, code: str) -> int | None:
    """A phone's clock may be one step fast or slow."""
    now, app = int(time.time()) // STEP_SECONDS, pyotp.HOTP(secret)
    steps = (now + 1, now, now - 1)
    return next((step for step in steps if hmac.compare_digest(app.at(step), code)), None)


def _bare(code: str) -> str:
    return re.sub("[^a-z0-9]", "", code.lower())


def _wrong_code() -> InvalidError:
    return InvalidError(Message("That code is wrong, or was already used."), "code")
