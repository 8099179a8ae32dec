"""Counting guesses at passwords and codes, across all machines."""

from pitbook.access.users import name_key
from pitbook.errors import ThrottledError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook_domain.errors import Message, quoted

THROTTLE_MINUTES = 5
MAX_ATTEMPTS_FOR_NAME = 5
MAX_ATTEMPTS_FROM_ADDRESS = 100

_COUNT = """
    INSERT INTO sign_in_attempts AS held (counter, attempts) VALUES (%(counter)s, 1)
    ON CONFLICT (counter) DO UPDATE SET
        attempts = CASE WHEN held.since > now() - %(window)s THEN held.attempts + 1 ELSE 1 END,
        since = CASE WHEN held.since > now() - %(window)s THEN held.since ELSE now() END
    RETURNING attempts
""".replace("%(window)s", f"interval '{THROTTLE_MINUTES} minutes'")


def at_password(name: str) -> str:
    return f"name {quoted(name_key(name))}"


def at_code(name: str) -> str:
    """Apart from the password's, or whoever knew the password could start the count again."""
    return f"code {quoted(name_key(name))}"


def from_address(address: str) -> str:
    return f"address {quoted(address)}"


def count(book: Book, counter: str, limit: int = MAX_ATTEMPTS_FOR_NAME) -> None:
    """Call it before the check, so that guesses sent at once are all counted.

    Call it outside a transaction too, which the refusal of a wrong guess would undo.
    """
    with book.connection() as connection:
        attempts = connection.execute(_COUNT, {"counter": counter}).fetchall()[0][0]
    if attempts > limit:
        raise ThrottledError(
            Message("Too many failed sign-ins. Wait {wait} minutes.", wait=THROTTLE_MINUTES)
        )


def clear(connection: Connection, *counters: str) -> None:
    connection.execute("DELETE FROM sign_in_attempts WHERE counter = ANY(%s)", (list(counters),))


def take_back(connection: Connection, counter: str) -> None:
    query = "UPDATE sign_in_attempts SET attempts = attempts - 1 WHERE counter = %s"
    connection.execute(query, (counter,))


def forget_old(connection: Connection) -> None:
    connection.execute("DELETE FROM sign_in_attempts WHERE since < now() - interval '1 hour'")
