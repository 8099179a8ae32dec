"""Reading the seals that the database holds."""

from collections.abc import Iterator
from typing import NamedTuple

from pitbook.integrity.seal import claim_of
from pitbook.log.database import Connection

_PAGE_SEALS = 100


class LastSeal(NamedTuple):
    number: int
    age_seconds: float
    # How many streams it left out, because they no longer extend what was sealed.
    refused: int


def last_seal(connection: Connection) -> LastSeal | None:
    query = """
        SELECT number, extract(epoch FROM clock_timestamp() - sealed_at)::float8, body
        FROM seals ORDER BY number DESC LIMIT 1
    """
    found = connection.execute(query, binary=True).fetchone()
    if found is None:
        return None
    number, age_seconds, body = found
    claim = claim_of(body)
    return LastSeal(number, age_seconds, len(claim.refused) if claim else 1)


def last_seal_body(connection: Connection) -> bytes | None:
    query = "SELECT body FROM seals ORDER BY number DESC LIMIT 1"
    found = connection.execute(query, binary=True).fetchone()
    return found[0] if found else None


def seal_body(connection: Connection, number: int) -> bytes | None:
    query = "SELECT body FROM seals WHERE number = %s"
    found = connection.execute(query, (number,), binary=True).fetchone()
    return found[0] if found else None


def seal_bodies(connection: Connection, after: int = 0) -> Iterator[bytes]:
    query = "SELECT number, body FROM seals WHERE number > %s ORDER BY number LIMIT %s"
    while page := connection.execute(query, (after, _PAGE_SEALS), binary=True).fetchall():
        yield from (body for _, body in page)
        after = page[-1][0]
