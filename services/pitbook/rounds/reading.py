"""The one way to read a round: its events, under the verdict that the log holds for them.

The ledger is posted from the same verdicts, so what is read here is what the ledger has. Only
events that no worker has settled yet are judged on the spot. A face-down card that may still be in
play is masked.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property

from msgspec import structs

from pitbook.errors import NotFoundError
from pitbook.log.database import Connection
from pitbook.rounds.dossiers import as_known_at, read_dossiers
from pitbook.rounds.projection import read_states
from pitbook.rounds.settlements import Settlements
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.errors import Message, quoted
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.reckoning import Bet, Reckoning, rejudge
from pitbook_domain.round.secrecy import concealed, secret_cards, unfinished_cards
from pitbook_domain.streams import table_stream
from pitbook_domain.table import Move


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
    dossiers = read_dossiers(connection, table, rounds)
    reader = _Reader(connection, table, dossiers)
    if as_of is None:
        return {round: reader.read(dossier) for round, dossier in dossiers.items()}
    then = ((as_known_at(connection, now, as_of), now) for now in dossiers.values())
    return {was.round: reader.read(was, now) for was, now in then if was.events}


def preview_rounds(
    connection: Connection, table: str, amendments: Sequence[RoundAmended]
) -> Iterator[tuple[Reckoning | None, Reckoning]]:
    """Each amendment's round as it stands, and as a worker would settle it once amended."""
    dossiers = read_dossiers(connection, table, (event.round for event in amendments))
    reader = _Reader(connection, table, dossiers)
    for event in amendments:
        if dossier := dossiers.get(event.round):
            # Outside a snapshot, the round may have moved on.
            event = structs.replace(event, seq=max(event.seq, dossier.events[-1].seq + 1))
            amended = structs.replace(dossier, events=[*dossier.events, event])
            yield reader.read(dossier), reader.read(amended, dossier)
        elif event.setup is not None:
            yield None, rejudge(Dossier(table, event.round, event.setup, [event]))


class _Reader:
    def __init__(self, connection: Connection, table: str, rounds: Iterable[str]) -> None:
        self._connection, self._table = connection, table
        self._settlements = Settlements(connection, [(table, round) for round in rounds])

    def read(self, dossier: Dossier, standing: Dossier | None = None) -> Reckoning:
        """`standing` is the round as it is now, where `dossier` is as it was or would be."""
        now = self._settlements.reckon(standing or dossier)
        reckoning = self._settlements.reckon(dossier) if standing else now
        if not (now.verdict.hides_cards or unfinished_cards(now)):
            return reckoning
        return concealed(reckoning, secret_cards(now, datetime.now(UTC), self._moved))

    @cached_property
    def _moved(self) -> Move | None:
        """A projection that lags keeps a card hidden for longer, never for less."""
        stream = table_stream(self._table)
        state = read_states(self._connection, [stream]).get(stream)
        return state.moved if state else None


def no_such_round(table: str, round: str) -> NotFoundError:
    cause = Message(
        "The book has no round {round} at {table}.", round=quoted(round), table=quoted(table)
    )
    return NotFoundError(cause, "round")


def require_player(bets: Iterable[Bet], player: str | None) -> None:
    if player is not None and not any(bet.player == player for bet in bets):
        cause = Message("{player} has no bet in this round.", player=quoted(player))
        raise NotFoundError(cause, "player")
