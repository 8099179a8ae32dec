"""Finding many rounds of one table. The projection only shortlists them: the log decides."""

from collections.abc import Iterator, Sequence
from typing import Any

from pitbook.errors import InvalidError
from pitbook.log.database import Connection
from pitbook.rounds.dossiers import read_dossiers
from pitbook_domain.errors import Message
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.streams import table_stream

MAX_ROUNDS = 100_000
_PAGE_ROUNDS = 500

# One statement, so that the projection and the checkpoint behind which it stands agree.
_SHORTLIST = """
    SELECT round FROM (
        SELECT round, seq FROM rounds WHERE stream = %(stream)s AND ({where})
        UNION ALL
        SELECT topic, seq FROM events WHERE stream = %(stream)s AND topic IS NOT NULL
        AND seq > (SELECT coalesce(max(seq), 0) FROM checkpoints WHERE stream = %(stream)s)
    ) AS found GROUP BY round ORDER BY min(seq) LIMIT %(limit)s
"""


def shortlist(connection: Connection, table: str, where: str, values: dict[str, Any]) -> list[str]:
    """The projected rounds that meet a condition, and every round that is yet to be projected."""
    values = values | {"stream": table_stream(table), "limit": MAX_ROUNDS + 1}
    found = connection.execute(_SHORTLIST.format(where=where), values, prepare=False)
    rounds = [round for (round,) in found]
    if len(rounds) > MAX_ROUNDS:
        raise InvalidError(
            Message(
                "One amendment reaches at most {limit:,} rounds. Make it in parts.",
                limit=MAX_ROUNDS,
            ),
            "changes",
        )
    return rounds


def each_dossier(connection: Connection, table: str, rounds: Sequence[str]) -> Iterator[Dossier]:
    for start in range(0, len(rounds), _PAGE_ROUNDS):
        page = rounds[start : start + _PAGE_ROUNDS]
        dossiers = read_dossiers(connection, table, page)
        yield from (dossiers[round] for round in page if round in dossiers)
