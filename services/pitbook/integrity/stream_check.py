"""One pass over some streams: their chains, their seals, their settlements and projections.

A stream's rows depend on that stream alone, so each pass has its own snapshot and any process.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import psycopg
from pitbook_domain.round.wording import Wording

from pitbook.integrity.chain import START, Chain, place_of, span_of, stored_end
from pitbook.integrity.queries import seal_bodies
from pitbook.integrity.seal import ChainEnd, Seal
from pitbook.integrity.shadow import Shadows
from pitbook.integrity.signing import ProofError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector, deferred_prefixes, project
from pitbook.log.records import Record
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.settling import followed_by
from pitbook.settings import Settings
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import Reckoning, reckon
from pitbook_domain.round.view import sheet_of

_ENDS = """
    SELECT min(seq), max(seq), (SELECT seq FROM checkpoints WHERE stream = %(stream)s)
    FROM events WHERE stream = %(stream)s
"""


class Divergence(NamedTuple):
    """A round whose stored settlement is not what the rules now give."""

    table: str
    round: str
    stored: str
    now: str


@dataclass
class Outcome:
    events: int = 0
    unsealed: int = 0
    unprojected: int = 0
    problems: list[str] = field(default_factory=list)
    divergences: list[Divergence] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        self.events += other.events
        self.unsealed += other.unsealed
        self.unprojected += other.unprojected
        self.problems += other.problems
        self.divergences += other.divergences


def check_streams(
    settings: Settings, wire: Callable[[], Sequence[Projector]], sealed: Mapping[str, ChainEnd]
) -> Outcome:
    """`sealed` names the streams, each with its last sealed head."""
    with closing(Book(settings, wire)) as book, book.snapshot() as connection:
        return _Pass(connection, book.projectors, sealed).run()


class _Pass:
    def __init__(
        self,
        connection: Connection,
        projectors: Sequence[Projector],
        sealed: Mapping[str, ChainEnd],
    ) -> None:
        self._connection = connection
        self._sealed = sealed
        self._outcome = Outcome()
        self._divergent: dict[tuple[str, str], Divergence] = {}
        judging = Follower((), self._judge_again)
        self._projectors = [followed_by(projector, judging) for projector in projectors]

    def run(self) -> Outcome:
        tables = (table for projector in self._projectors for table in projector.tables)
        shadows = Shadows(self._connection, tables)
        whole = [stream for stream in self._sealed if self._is_whole(stream)]
        self._outcome.problems += shadows.differences(whole)
        self._outcome.divergences += self._divergent.values()
        return self._outcome

    def _is_whole(self, stream: str) -> bool:
        try:
            with self._connection.transaction():
                self._check(stream)
        except ProofError as error:
            self._outcome.problems.append(str(error))
            return False
        except psycopg.DataError as error:
            self._outcome.problems.append(f"{stream}: an event cannot be read ({error}).")
            return False
        return True

    def _check(self, stream: str) -> None:
        connection, sealed = self._connection, self._sealed[stream]
        ((first, last, checkpoint),) = connection.execute(_ENDS, {"stream": stream}).fetchall()
        found = connection.execute("SELECT seq, hash FROM streams WHERE stream = %s", (stream,))
        claimed = next((ChainEnd(seq, stored.hex()) for seq, stored in found), START)
        end = max(last or 0, claimed.seq, sealed.seq, checkpoint or 0)
        is_deferred = stream.startswith(deferred_prefixes(self._projectors))
        projected = (checkpoint or 0) if is_deferred else end
        if first is not None and first < 1:
            raise ProofError(f"{stream}: event {first} stands before the start of the chain.")

        chain = Chain(stream)
        for records in chain.read(connection, projected):
            self._replay(stream, records)
        chain.advance(connection, end)
        if stored_end(connection, stream, sealed.seq) != sealed:
            raise ProofError(_rewritten(connection, stream))
        if chain.end != claimed:
            raise ProofError(f"{stream}: its head in `streams` is not its last event, {end}.")
        self._outcome.events += end
        self._outcome.unsealed += end - sealed.seq
        self._outcome.unprojected += end - projected

    def _replay(self, stream: str, records: list[Record]) -> None:
        try:
            project(self._connection, self._projectors, [Batch(stream, records, is_replay=True)])
        except psycopg.OperationalError:
            raise
        except Exception as error:
            # Only the kind of error: its message could quote a face-down card.
            raise ProofError(
                f"{place_of(records[0])}, or one of the {len(records) - 1} after it, "
                f"cannot be projected ({type(error).__name__})."
            ) from error

    def _judge_again(self, _connection: Connection, progress: Sequence[Progress]) -> None:
        for own in progress:
            for stored in own.reckonings:
                dossier = stored.dossier
                key = (dossier.table, dossier.round)
                if judge(dossier) != stored.verdict:
                    self._divergent[key] = Divergence(
                        *key, _summary(stored), _summary(reckon(dossier))
                    )
                elif self._divergent:
                    self._divergent.pop(key, None)


def _summary(reckoning: Reckoning) -> str:
    sheet = sheet_of(reckoning)
    return Wording("en", reckoning.setup.currency).summary(sheet.status, sheet.bets, sheet.findings)


def _rewritten(connection: Connection, stream: str) -> str:
    """Fresh hashes hide which event changed, but the seals still tell between which two."""
    sound = 0
    for body in seal_bodies(connection):
        try:
            seal = msgspec.json.decode(body, type=Seal)
        except ValueError:
            break
        if head := seal.heads.get(stream):
            if stored_end(connection, stream, head.seq) != head:
                where = span_of(sound + 1, head.seq)
                return f"{stream}: the chain was rewritten at {where}, against seal {seal.number}."
            sound = head.seq
    return f"{stream}: the chain was rewritten after event {sound}, against the outside seals."
