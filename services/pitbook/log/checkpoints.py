"""Running projectors: take streams in which one is behind, project, move its checkpoints."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, groupby
from math import ceil
from operator import attrgetter
from typing import NamedTuple

import psycopg
import structlog

from pitbook.errors import UnavailableError
from pitbook.log import positions
from pitbook.log.attempts import GivenUpError, attempt, given_up
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.filling import fill, pages_of
from pitbook.log.long_topics import joined, still_arriving
from pitbook.log.positions import Standing
from pitbook.log.projector import Batch, Projector, deferred_prefixes
from pitbook.log.reading import END, heads, read_pages
from pitbook.log.records import Record
from pitbook_domain.errors import Message

BATCH_EVENTS = 4000
BATCH_STREAMS = 200
_ARRIVING_SECONDS = 0.05
# Attempts are counted only where events have waited so long, so a live floor pays nothing for it.
_LATE = timedelta(seconds=10)

# Does one transaction's work in some streams, and gives the events that it read in each.
_Step = Callable[[Book, Connection, Projector, Sequence[str]], dict[str, int]]


class Backlog(NamedTuple):
    # Where a projector is new or its version has changed, that is every event of the stream.
    events: int
    # Each stream whose projection fails, and any other work that was given up, with the cause.
    failing: dict[str, str]


def backlog(book: Book) -> Backlog:
    with book.connection() as connection:
        # In this order, or work that moves from one to the other meanwhile would be missed.
        pending = sum(p.pending(connection) for p in book.projectors if p.pending)
        behind = positions.standings(connection, book.projectors)
        resting = given_up(connection)
    left: Counter[str] = Counter()
    for each in behind:
        left[each.stream] = max(left[each.stream], each.events_left)
    return Backlog(pending + left.total(), resting | _failing(behind))


def catch_up(book: Book) -> int:
    """Project until nothing is left that this process can take. Gives the events projected."""
    total = 0
    while done := advance(book):
        total += done
    return total


def advance(book: Book) -> int:
    """One pass over the streams that are behind, a bounded batch to each transaction."""
    return _pass(book, _behind(book)).total()


def upgrade(book: Book, *, deferred_too: bool = True) -> dict[str, str]:
    """Leave no rows of another version, waiting for any worker that is at it. Appends nothing.

    Gives each stream that could not be projected, with the cause.
    """
    projectors = [p for p in book.projectors if deferred_too or not p.is_deferred]
    for projector, own in _by_projector(projectors, _behind(book)):
        for each in own:
            if _needs_filling(projector, each):
                _attempt(book, _fill_in_turn, projector, [each.stream])
    left = _by_projector(projectors, _behind(book))
    return _failing([each for p, own in left for each in own if _needs_filling(p, each)])


def work_a_shift(book: Book, seconds: float) -> bool:
    """Project what is behind now. False if the time ran out, or a long round was put off.

    It goes round again only for the streams that it held, since another worker may have skipped
    those, and while an upgrade lasts. Events of the others bring their own nudge. To chase them
    too would turn a busy floor into an endless run of tiny batches, each of which costs as many
    statements as a large one.
    """
    ends = time.monotonic() + seconds
    while True:
        with book.connection() as connection:
            behind = positions.standings(connection, book.projectors)
            arriving = still_arriving(connection, behind)
        projected = _pass(book, [each for each in behind if each not in arriving])
        if not projected:
            break
        if not any(each.is_outdated and not each.error for each in behind):
            with book.connection() as connection:
                if not positions.is_any_behind(connection, book.projectors, projected):
                    break
        if time.monotonic() > ends:
            return False
    if arriving:
        time.sleep(_ARRIVING_SECONDS)
    return not arriving


def wait_for(
    book: Book,
    wanted: Mapping[str, int] | None = None,
    timeout_seconds: float = 60,
    *,
    in_a_request: bool = False,
) -> None:
    """Help to project until checkpoints pass `wanted` (by default, today's heads).

    Raises, naming the streams, if one fails or none moves for `timeout_seconds`. An upgrade
    replays a stream in one transaction, so that has as long for each batch in it. A request has no
    time for more than one, and is refused at once.
    """
    prefixes = deferred_prefixes(book.projectors)
    if wanted is None:
        with book.connection() as connection:
            wanted = heads(connection, prefixes)
    wanted = {stream: seq for stream, seq in wanted.items() if stream.startswith(prefixes)}
    deadline, before = 0.0, None
    short, behind = _short_of(book, wanted)
    while short:
        replays = {e.stream: ceil((e.seq or 0) / BATCH_EVENTS) for e in behind if e.is_outdated}
        if in_a_request and (long := [stream for stream in replays if replays[stream] > 1]):
            raise _stuck_on(long)
        if short != before:
            patience = timeout_seconds * max((1, *replays.values()))
            deadline, before = time.monotonic() + patience, short
        if not _pass(book, behind):
            time.sleep(0.05)
        short, behind = _short_of(book, wanted)
        failing = [f"{stream} ({error})" for stream, error in _failing(behind).items()]
        if failing or (short and short == before and time.monotonic() > deadline):
            raise _stuck_on(failing or short)


def _stuck_on(streams: Iterable[str]) -> UnavailableError:
    cause = Message("Settlement is stuck on {streams}.", streams=", ".join(streams))
    return UnavailableError(cause)


def _short_of(book: Book, wanted: Mapping[str, int]) -> tuple[dict[str, int], list[Standing]]:
    """How far each stream has come that is still waited for, and the work that would help.

    What is projected as it is appended is taken by everyone to be whole, so it is always wanted.
    """
    with book.connection() as connection:
        found = positions.standings(connection, book.projectors, also_done=True)
    at_once = {p.consumer.name for p in book.projectors if not p.is_deferred}
    known = {each.stream for each in found}
    short = {stream: 0 for stream, seq in wanted.items() if seq and stream not in known}
    late = [
        each
        for each in found
        if each.reached < (each.head if each.consumer in at_once else wanted.get(each.stream, 0))
    ]
    for each in late:
        short[each.stream] = short.get(each.stream, 0) + each.reached
    return short, [each for each in late if each.events_left]


def _behind(book: Book) -> list[Standing]:
    with book.connection() as connection:
        return positions.standings(connection, book.projectors)


def _failing(behind: Sequence[Standing]) -> dict[str, str]:
    return dict(sorted((each.stream, each.error) for each in behind if each.error))


def _by_projector(
    projectors: Sequence[Projector], behind: Sequence[Standing]
) -> Iterator[tuple[Projector, list[Standing]]]:
    """Those that are not deferred come first: commands decide from them, and they are small."""
    for projector in sorted(projectors, key=lambda projector: projector.is_deferred):
        if own := [each for each in behind if each.consumer == projector.consumer.name]:
            yield projector, own


def _needs_filling(projector: Projector, standing: Standing) -> bool:
    return standing.is_outdated or not projector.is_deferred


def _pass(book: Book, behind: Sequence[Standing]) -> Counter[str]:
    """How many events of each stream were projected."""
    projected: Counter[str] = Counter()
    for projector, own in _by_projector(book.projectors, [e for e in behind if not e.is_resting]):
        current = [each for each in own if not _needs_filling(projector, each)]
        if new := [each.stream for each in current if each.seq is None]:
            with book.connection() as connection:
                positions.begin(connection, projector, new)
        for group in _groups(current):
            projected |= Counter(_attempt(book, _advance, projector, group))
        projected |= _fill_some(book, projector, [e for e in own if _needs_filling(projector, e)])
    return projected


def _groups(behind: Sequence[Standing]) -> list[list[str]]:
    groups: list[list[str]] = []
    room = 0
    for each in behind:
        if each.error or each.events_left > room or len(groups[-1]) == BATCH_STREAMS:
            groups.append([])
            room = 0 if each.error else BATCH_EVENTS
        groups[-1].append(each.stream)
        room -= each.events_left
    return groups


def _fill_some(book: Book, projector: Projector, outdated: Sequence[Standing]) -> Counter[str]:
    """About a batch's worth, so that the streams which are done go on settling meanwhile.

    Those in which new events are waiting go first, and of those the shortest.
    """
    filled: Counter[str] = Counter()
    for each in sorted(outdated, key=lambda each: (each.head == each.seq, each.head)):
        filled.update(_attempt(book, _fill_if_free, projector, [each.stream]))
        if filled.total() >= BATCH_EVENTS:
            break
    return filled


def _attempt(
    book: Book, step: _Step, projector: Projector, streams: Sequence[str]
) -> dict[str, int]:
    """If it fails, it is tried again a stream at a time, and the stream at fault is marked."""
    try:
        with book.transaction() as connection:
            return step(book, connection, projector, streams)
    except Exception as error:
        # Only what says that Postgres is away, busy or full is no fault of the stream.
        if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] != "54":
            raise
        if len(streams) > 1:
            apart = (_attempt(book, step, projector, [stream]) for stream in streams)
            return {stream: events for one in apart for stream, events in one.items()}
        # The message alone could quote an event, and so a face-down card.
        cause = error.detail if isinstance(error, GivenUpError) else type(error).__name__
        consumer = projector.consumer
        place = {"stream": streams[0], "consumer": consumer.name}
        structlog.get_logger().error("stream_failed", **place, exc_info=error)
        with book.connection() as connection:
            positions.note_failure(connection, consumer, streams[0], cause)
        return {}


def _advance(
    book: Book, connection: Connection, projector: Projector, streams: Sequence[str]
) -> dict[str, int]:
    consumer = projector.consumer
    taken = positions.take(connection, consumer, streams)
    limits = _limits(book, connection, projector)
    spans = [
        (stream, seq, min(seq + BATCH_EVENTS, limits.get(stream, seq + BATCH_EVENTS)))
        for stream, (seq, version) in taken.items()
        if version == consumer.version
    ]
    records: dict[str, list[Record]] = {}
    for stream, run in groupby(read_pages(connection, spans), attrgetter("stream")):
        records.setdefault(stream, []).extend(run)
    for stream, some in records.items():
        if len(some) == BATCH_EVENTS:
            rest = pages_of(connection, stream, some[-1].seq, limits.get(stream, END), BATCH_EVENTS)
            records[stream] = next(joined(chain([some], rest)))
    if records:
        late = datetime.now(UTC) - _LATE
        with attempt(book, *(s for s, some in records.items() if some[0].recorded_at < late)):
            reread = projector.project(connection, [Batch(*each) for each in records.items()])
        reached = {stream: some[-1].seq for stream, some in records.items()}
        positions.move(connection, consumer, reached, reread if type(reread) is dict else None)
    return {stream: len(some) for stream, some in records.items()}


def _fill_if_free(
    book: Book, connection: Connection, projector: Projector, streams: Sequence[str]
) -> dict[str, int]:
    if projector.is_deferred:
        limits = _limits(book, connection, projector)
        taken = positions.take(connection, projector.consumer, streams)
        streams = [stream for stream, (seq, _) in taken.items() if seq <= limits.get(stream, seq)]
    # Even with nothing to replay it was work, after which there may be more.
    with attempt(book, *(streams if projector.is_deferred else ())):
        return {stream: fill(connection, projector, stream) or 1 for stream in streams}


def _fill_in_turn(
    _book: Book, connection: Connection, projector: Projector, streams: Sequence[str]
) -> dict[str, int]:
    connection.execute("SET LOCAL lock_timeout = 0")
    return {stream: fill(connection, projector, stream) for stream in streams}


def _limits(book: Book, connection: Connection, projector: Projector) -> dict[str, int]:
    """How far it may go in each stream, since it may read what those listed before it write."""
    earlier = [p for p in book.projectors[: book.projectors.index(projector)] if p.is_deferred]
    found = positions.standings(connection, earlier, also_done=True)
    return {each.stream: each.reached for each in sorted(found, key=lambda each: -each.reached)}
