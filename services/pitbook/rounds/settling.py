"""A batch of events, folded into rounds, judged, and handed to the projections."""

from collections.abc import Sequence
from dataclasses import dataclass

from pitbook.log.appending import append
from pitbook.log.database import Connection
from pitbook.log.long_topics import LONG_EVENTS
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import SYSTEM
from pitbook.rounds import projection
from pitbook.rounds.logged import events_of, read_station
from pitbook.rounds.progress import PLAY, Follower, Progress
from pitbook.rounds.settlements import Settlements
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.station import Station
from pitbook_domain.streams import CAGE, TABLE, name_of
from pitbook_domain.table import TableFold, first_state

# Raise it when the same events would give other tables, rounds or bets.
PLAY_VERSION = 2


def play_projector(followers: Sequence[Follower]) -> Projector:
    tables = (*projection.TABLES, *(table for f in followers for table in f.tables))
    versions = tuple((f.name or "+".join(f.tables), f.version) for f in followers if f.tables)
    return Projector(
        (TABLE, CAGE),
        tables,
        _Play(followers),
        is_deferred=True,
        name=PLAY,
        version=PLAY_VERSION,
        followers=versions,
    )


def followed_by(projector: Projector, follower: Follower) -> Projector:
    """The projector of play with one more follower, so that the events are folded only once."""
    if not isinstance(projector.project, _Play):
        return projector
    return play_projector([*projector.project.followers, follower])


@dataclass(frozen=True)
class _Play:
    followers: Sequence[Follower]

    def __call__(self, connection: Connection, batches: Sequence[Batch]) -> dict[str, int]:
        progress = {
            batch.stream: Progress(batch.stream, events_of(batch.records), batch.is_replay)
            for batch in batches
        }
        if at_tables := [batch for batch in batches if batch.stream.startswith(TABLE)]:
            folds = _fold(connection, at_tables, progress)
            _settle(connection, folds, progress)
            projection.write_tables(connection, at_tables, folds, progress)
            projection.write_rounds(connection, list(progress.values()))
        for follower in self.followers:
            follower.follow(connection, list(progress.values()))
        return {stream: _reread(own) for stream, own in progress.items() if own.earlier}


def _reread(progress: Progress) -> int:
    dossiers = (reckoning.dossier for reckoning in progress.reckonings)
    sizes = (len(dossier.events) for dossier in dossiers if dossier.round in progress.earlier)
    return sum(size for size in sizes if size >= LONG_EVENTS)


def _fold(
    connection: Connection, batches: Sequence[Batch], progress: dict[str, Progress]
) -> dict[str, TableFold]:
    states = projection.read_states(connection, [batch.stream for batch in batches])
    named = {b.stream: {r.topic for r in b.records if r.topic is not None} for b in batches}
    starts = {batch.stream: batch.records[0].seq for batch in batches}
    known = projection.recall(connection, named, starts)
    folds = {}
    for stream, start in starts.items():
        own = progress[stream]
        past = _ProjectedPast(connection, own, start, named[stream], known)
        state = states.get(stream) or first_state(own.events[0])
        fold = folds[stream] = TableFold(name_of(stream), state, past)
        for event in own.events:
            fold.apply(event)
        own.station = state.station
    return folds


def _settle(
    connection: Connection, folds: dict[str, TableFold], progress: dict[str, Progress]
) -> None:
    rounds = [(fold.table, round) for fold in folds.values() for round in fold.dossiers]
    settlements = Settlements(connection, rounds)
    for stream, fold in folds.items():
        own = progress[stream]
        own.stood = settlements.before(fold.table, own.earlier, own.events[0].seq)
        own.reckonings = [settlements.reckon(dossier) for dossier in fold.dossiers.values()]
    if not any(own.is_replay for own in progress.values()):
        append(connection, SYSTEM, settlements.entries())


class _ProjectedPast:
    """The rounds that a batch names are read together. One that it abandons is read when asked."""

    def __init__(
        self,
        connection: Connection,
        progress: Progress,
        start: int,
        named: set[str],
        known: dict[tuple[str, str], Dossier],
    ) -> None:
        self._connection = connection
        self._progress = progress
        self._start = start
        self._named = named
        self._known = known

    def dossier(self, round: str) -> Dossier | None:
        stream, known = self._progress.stream, self._known
        if round not in self._named:
            known = projection.recall(self._connection, {stream: {round}}, {stream: self._start})
        if dossier := known.get((stream, round)):
            self._progress.earlier.add(round)
        return dossier

    def station(self, through_seq: int) -> Station:
        return read_station(self._connection, name_of(self._progress.stream), through_seq)
