"""One pass over some streams: their chains, their seals, their settlements and projections.

A stream's rows depend on that stream alone, so passes may run in separate snapshots and processes.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import psycopg

from pitbook.integrity.chain import START, Chain, place_of, span_of, stored_end
from pitbook.integrity.queries import seal_bodies
from pitbook.integrity.seal import ChainEnd, Seal
from pitbook.integrity.shadow import Shadows
from pitbook.integrity.signing import ProofError
from pitbook.log.appending import peek
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.inspecting import stored_span
from pitbook.log.long_topics import joined
from pitbook.log.positions import position
from pitbook.log.projector import Batch, Projector, projectors_of
from pitbook.log.records import Record
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.settling import followed_by
from pitbook.settings import Settings
from pitbook.views.wording import Wording
from pitbook_domain.catalogue import NewerFormatError
from pitbook_domain.round.judge import agrees_with, judge
from pitbook_domain.round.reckoning import Reckoning, rejudge
from pitbook_domain.round.view import sheet_of


class Divergence(NamedTuple):
    """A round whose stored settlement is not what the rules now give."""

    table: str
    round: str
    stored: str
    now: str


@dataclass
class Checked:
    events: int = 0
    unsealed: int = 0
    unprojected: int = 0
    problems: list[str] = field(default_factory=list)
    divergences: list[Divergence] = field(default_factory=list)

    def add(self, other: "Checked") -> None:
        self.events += other.events
        self.unsealed += other.unsealed
        self.unprojected += other.unprojected
        self.problems += other.problems
        self.divergences += other.divergences


def check_streams(
    settings: Settings, wire: Callable[[], Sequence[Projector]], sealed: Mapping[str, ChainEnd]
) -> Checked:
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
        self._checked = Checked()
        self._divergent: dict[tuple[str, str], Divergence] = {}
        judging = Follower((), self._judge_again)
        self._projectors = [followed_by(projector, judging) for projector in projectors]

    def run(self) -> Checked:
        tables = (table for projector in self._projectors for table in projector.tables)
        shadows = Shadows(self._connection, tables)
        whole = [stream for stream in self._sealed if self._is_whole(stream)]
        self._checked.problems += shadows.differences(whole)
        self._checked.divergences += self._divergent.values()
        return self._checked

    def _is_whole(self, stream: str) -> bool:
        try:
            with self._connection.transaction():
                self._check(stream)
        except ProofError as error:
            self._checked.problems.append(str(error))
            return False
        except psycopg.DataError as error:
            self._checked.problems.append(f"{stream}: an event cannot be read ({error}).")
            return False
        return True

    def _check(self, stream: str) -> None:
        connection, sealed = self._connection, self._sealed[stream]
        first, last = stored_span(connection, stream) or (1, 0)
        head = peek(connection, stream)
        claimed = ChainEnd(head.seq, head.hash.hex()) if head else START
        own = projectors_of(self._projectors, stream)
        deferred = [p.consumer.name for p in own if p.is_deferred]
        reached = {name: position(connection, name, stream) for name in deferred}
        end = max(last, claimed.seq, sealed.seq, *reached.values())
        if first < 1:
            raise ProofError(f"{stream}: event {first} stands before the start of the chain.")

        chain = Chain(stream)
        for records in joined(chain.read(connection, end)):
            for projector in own:
                # A page is consecutive, so this is what the projector's checkpoint has passed.
                taken = reached.get(projector.consumer.name, end) - records[0].seq + 1
                if taken > 0:
                    self._replay(projector, records[:taken])
        if stored_end(connection, stream, sealed.seq) != sealed:
            raise ProofError(_rewritten(connection, stream))
        if chain.end != claimed:
            raise ProofError(f"{stream}: its head in `streams` is not its last event, {end}.")
        self._checked.events += end
        self._checked.unsealed += end - sealed.seq
        self._checked.unprojected += end - min(reached.values(), default=end)

    def _replay(self, projector: Projector, records: list[Record]) -> None:
        try:
            projector.project(self._connection, [Batch(records[0].stream, records, is_replay=True)])
        except psycopg.OperationalError:
            raise
        except NewerFormatError as error:
            raise ProofError(f"{records[0].stream}: {error}") from error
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
                if not agrees_with(stored.verdict, dossier, judge(dossier)):
                    self._divergent[key] = Divergence(
                        *key, _summary(stored), _summary(rejudge(dossier))
                    )
                elif self._divergent:
                    self._divergent.pop(key, None)


def _summary(reckoning: Reckoning) -> str:
    sheet = sheet_of(reckoning)
    return Wording("en", reckoning.setup.unit).summary(sheet.status, sheet.bets, sheet.findings)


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
