"""What a projection tells the log about itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pitbook.log.database import Connection
from pitbook.log.records import Record


@dataclass(frozen=True, slots=True)
class Batch:
    """Consecutive events of one stream."""

    stream: str
    records: Sequence[Record]
    # A rebuild or a check is running: write rows, but append nothing.
    is_replay: bool = False


@dataclass(frozen=True)
class Projector:
    # The streams that it reads, by the start of their names.
    prefixes: tuple[str, ...]
    # Every table that it writes. Each has a `stream` column, by which a rebuild clears it.
    tables: tuple[str, ...]
    project: Callable[[Connection, Sequence[Batch]], None]
    # Run by a worker behind a checkpoint, rather than in the transaction that appends.
    is_deferred: bool = False
    # Counts events that are decided on and not yet appended. They are part of the backlog.
    pending: Callable[[Connection], int] | None = None


def project(
    connection: Connection, projectors: Sequence[Projector], batches: Sequence[Batch]
) -> None:
    for projector in projectors:
        if own := [batch for batch in batches if batch.stream.startswith(projector.prefixes)]:
            projector.project(connection, own)


def deferred_prefixes(projectors: Sequence[Projector]) -> tuple[str, ...]:
    return tuple({prefix: None for p in projectors if p.is_deferred for prefix in p.prefixes})
