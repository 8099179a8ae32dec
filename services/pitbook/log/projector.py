"""What a projection tells the log about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pitbook.log.database import Connection
from pitbook.log.records import Record


@dataclass(frozen=True, slots=True)
class Batch:
    """Consecutive events of one stream."""

    stream: str
    records: Sequence[Record]
    # A rebuild or a check is running: write rows, but append nothing.
    is_replay: bool = False


@dataclass(frozen=True, slots=True)
class Consumer:
    """A reader of the log that has a checkpoint of its own in each stream."""

    name: str
    # What was made under any other version is out of date.
    version: str


@dataclass(frozen=True)
class Projector:
    # The streams that it reads, by the start of their names.
    prefixes: tuple[str, ...]
    # Every table that it writes. Each has a `stream` column, by which a rebuild clears it.
    tables: tuple[str, ...]
    # It may give, by stream, how many events it read of long topics that earlier batches began.
    project: Callable[[Connection, Sequence[Batch]], dict[str, int] | None]
    # Run by a worker, rather than in the transaction that appends. In a stream that it shares,
    # it never passes the deferred projectors that are listed before it.
    is_deferred: bool = False
    # Counts events that are decided on and not yet appended. They are part of the backlog.
    pending: Callable[[Connection], int] | None = None
    # Names its checkpoints. Without one, it goes by its tables or else by its function.
    name: str = ""
    # Raise it when the same events would give other rows. Each stream is then projected anew.
    version: int = 1
    # The name and version of each projection that it feeds. They share its checkpoints.
    followers: tuple[tuple[str, int], ...] = ()

    @cached_property
    def consumer(self) -> Consumer:
        function = getattr(self.project, "__qualname__", type(self.project).__qualname__)
        followers = (f"{name}={version}" for name, version in sorted(self.followers))
        name = self.name or "+".join(self.tables) or function
        return Consumer(name, " ".join((str(self.version), *followers)))


def project(
    connection: Connection, projectors: Sequence[Projector], batches: Sequence[Batch]
) -> None:
    for projector in projectors:
        if own := [batch for batch in batches if batch.stream.startswith(projector.prefixes)]:
            projector.project(connection, own)


def projectors_of(projectors: Sequence[Projector], stream: str) -> list[Projector]:
    return [projector for projector in projectors if stream.startswith(projector.prefixes)]


def deferred_prefixes(projectors: Sequence[Projector]) -> tuple[str, ...]:
    return tuple({prefix: None for p in projectors if p.is_deferred for prefix in p.prefixes})


def with_distinct_names(projectors: Sequence[Projector]) -> Sequence[Projector]:
    """Two that shared a name would share checkpoints, and each would miss the other's events."""
    named: dict[str, Projector] = {}
    for projector in projectors:
        name = projector.consumer.name
        if projector.name and name in named:
            raise ValueError(f"Two projectors are named {name}.")
        if name in named:
            projector = replace(projector, name=f"{name} {len(named)}")
        named[projector.consumer.name] = projector
    return list(named.values())
