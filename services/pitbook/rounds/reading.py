"""The one way to read a round: its events, under the verdict that the log holds for them.

The ledger is posted from the same verdicts, so what is read here is what the ledger has. Only
events that no worker has settled yet are judged on the spot.
"""

from collections.abc import Iterable
from datetime import datetime

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.rounds.dossiers import as_known_at, read_dossiers
from pitbook.rounds.settlements import Settlements
from pitbook_domain.errors import Message, quoted
from pitbook_domain.round.reckoning import Reckoning


def read_round(
    connection: Connection, table: str, round: str, as_of: datetime | None = None
) -> Reckoning:
    """One round as it stands, or as the book knew it at a time."""
    found = read_rounds(connection, table, [round], as_of)
    if not found:
        raise no_such_round(table, round)
    return found[round]


def read_rounds(
    connection: Connection, table: str, rounds: Iterable[str], as_of: datetime | None = None
) -> dict[str, Reckoning]:
    """Those of a table's rounds that the book has, in the order in which they began."""
    dossiers = list(read_dossiers(connection, table, rounds).values())
    if as_of is not None:
        then = (as_known_at(connection, dossier, as_of) for dossier in dossiers)
        dossiers = [dossier for dossier in then if dossier.events]
    settlements = Settlements(connection, [(table, dossier.round) for dossier in dossiers])
    return {dossier.round: settlements.reckon(dossier) for dossier in dossiers}


def no_such_round(table: str, round: str) -> NotFoundError:
    cause = Message(
        "The book has no round {round} at {table}.", round=quoted(round), table=quoted(table)
    )
    return NotFoundError(cause, "round")
