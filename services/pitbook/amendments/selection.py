"""Finding and reading the many rounds that one amendment may reach."""

from collections.abc import Iterator, Sequence
from itertools import chain

from pitbook.amendments.request import Request
from pitbook.errors import InvalidError
from pitbook.log.database import Connection
from pitbook.rounds.dossiers import read_dossiers
from pitbook.rounds.shortlist import likely_in_span, likely_reached
from pitbook_domain.amending.stations import Reach
from pitbook_domain.errors import Message
from pitbook_domain.round.dossier import Dossier

MAX_ROUNDS = 100_000
PAGE_ROUNDS = 500


def dossiers_near_span(connection: Connection, table: str, span: Request) -> Iterator[Dossier]:
    """Every round of the span, and perhaps others."""
    rounds = likely_in_span(connection, table, span.start, span.end, span.shoe, MAX_ROUNDS + 1)
    return chain.from_iterable(_pages(connection, table, _within_limit(rounds)))


def dossiers_near_reach(connection: Connection, table: str, reach: Reach) -> Iterator[Dossier]:
    """Every round that a correction of the table's setup reaches, and perhaps others."""
    rounds = likely_reached(connection, table, reach, MAX_ROUNDS + 1)
    return chain.from_iterable(_pages(connection, table, _within_limit(rounds)))


def _pages(connection: Connection, table: str, rounds: Sequence[str]) -> Iterator[list[Dossier]]:
    for start in range(0, len(rounds), PAGE_ROUNDS):
        page = rounds[start : start + PAGE_ROUNDS]
        dossiers = read_dossiers(connection, table, page)
        yield [dossiers[round] for round in page if round in dossiers]


def _within_limit(rounds: list[str]) -> list[str]:
    if len(rounds) > MAX_ROUNDS:
        cause = Message(
            "One amendment reaches at most {limit:,} rounds. Make it in parts.", limit=MAX_ROUNDS
        )
        raise InvalidError(cause, "changes")
    return rounds
