"""Checking the whole book while it runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from multiprocessing import get_context
from os import cpu_count

from psycopg import sql

from pitbook.integrity.blob_check import check_blobs
from pitbook.integrity.chain import START
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keys import KeyAwayError, checking_keys
from pitbook.integrity.queries import seal_bodies
from pitbook.integrity.seal import ChainEnd, Sealed
from pitbook.integrity.signing import ProofError
from pitbook.integrity.stray_seals import strays_among
from pitbook.integrity.stream_check import Checked, check_streams
from pitbook.log.book import Book
from pitbook.log.checkpoints import upgrade
from pitbook.log.database import Connection
from pitbook.log.garbage import collect_rarely
from pitbook.log.inspecting import streams_named
from pitbook.log.projector import Projector
from pitbook.log.reading import heads
from pitbook_domain.streams import SETTLED, name_of, table_stream

# Each pass pays for a connection and its temporary tables, and a process for its imports.
_PASS_EVENTS = 100_000
_PARALLEL_FROM_EVENTS = 120_000
_MAX_PROCESSES = 8


@dataclass
class Verification(Checked):
    streams: int = 0
    seals: int = 0
    seals_outside: int = 0
    blobs: int = 0

    @property
    def is_sound(self) -> bool:
        return not self.problems and not self.divergences


def verify(book: Book, on_progress: Callable[[int], None] = lambda events: None) -> Verification:
    found = Verification()
    # Rows that an earlier version made would differ from any replay.
    outdated = upgrade(book)
    # The outside seals are read before the snapshot, so the snapshot must hold all that they name.
    journal = SealJournal(book.settings.seals_folder)
    outside_bytes = journal.size()
    with book.snapshot() as connection:
        sizes = heads(connection)
        sealed = _check_seals(book, connection, journal, outside_bytes, found)
        sizes = dict.fromkeys([*streams_named(connection), *sealed], 0) | sizes
        strays = list(_rows_of_no_stream(connection, book.projectors, sizes))
        found.blobs, blob_problems = check_blobs(connection)
    found.streams = len(sizes)
    for checked in _check_in_passes(book, sizes, sealed):
        found.add(checked)
        on_progress(checked.events)
    found.problems += [*strays, *blob_problems]
    found.problems += (f"{s}: it cannot be projected anew ({why})." for s, why in outdated.items())
    return found


def _check_seals(
    book: Book,
    connection: Connection,
    journal: SealJournal,
    outside_bytes: int,
    found: Verification,
) -> dict[str, ChainEnd]:
    """The last sealed head of each stream. Where the two copies differ, the outside one counts."""
    try:
        keyring = checking_keys(book)
    except KeyAwayError as error:
        found.problems.append(f"No seal was checked. {error}")
        return {}
    sealed = Sealed()
    differs: int | None = None
    for outside, inside in zip_longest(journal.bodies(end=outside_bytes), seal_bodies(connection)):
        try:
            sealed.follow(outside or inside, keyring.trusted, keyring.accepted)
        except ProofError as error:
            problem = f"{journal.path if outside else 'The database'}: {error}"
            if strays_among(seal_bodies(connection), keyring.trusted, keyring.accepted):
                problem += " If the key file was away at the time, run: pitbook key accept"
            found.problems.append(problem)
            break
        found.seals_outside += outside is not None
        if outside is not None and outside != inside and differs is None:
            differs = sealed.number
            found.problems.append(
                f"Seal {differs} was changed in the database, or removed from it."
            )
    found.seals = sealed.number
    return sealed.heads


def _rows_of_no_stream(
    connection: Connection, projectors: Sequence[Projector], streams: Mapping[str, int]
) -> Iterator[str]:
    connection.execute("SET LOCAL enable_seqscan = on")
    for table in sorted({table for projector in projectors for table in projector.tables}):
        query = sql.SQL("SELECT DISTINCT stream FROM {}").format(sql.Identifier(table))
        for (stream,) in connection.execute(query).fetchall():
            if stream not in streams:
                yield f"{stream}: the projection `{table}` has rows, and the log has no events."


def _check_in_passes(
    book: Book, sizes: Mapping[str, int], sealed: Mapping[str, ChainEnd]
) -> Iterator[Checked]:
    total = sum(sizes.values())
    processes = 1 if total < _PARALLEL_FROM_EVENTS else min(cpu_count() or 1, _MAX_PROCESSES)
    # Whole rounds of passes, so that no process is left working alone at the end.
    passes = processes * (1 + total // (processes * _PASS_EVENTS))
    work = [
        {stream: sealed.get(stream, START) for stream in streams}
        for streams in _split_evenly(sizes, passes)
    ]
    check = partial(check_streams, book.settings, book.wire)
    if min(processes, len(work)) <= 1:
        yield from map(check, work)
        return
    with ProcessPoolExecutor(processes, get_context("spawn"), collect_rarely) as pool:
        yield from pool.map(check, work)


def _split_evenly(sizes: Mapping[str, int], passes: int) -> list[list[str]]:
    """Evenly, largest first. A table's settlements go with it, and before it."""
    groups: dict[str, list[str]] = {}
    for stream in sorted(sizes):
        group = table_stream(name_of(stream)) if stream.startswith(SETTLED) else stream
        groups.setdefault(group, []).append(stream)
    shares: list[list[str]] = [[] for _ in range(passes)]
    loads = [0] * passes
    weighed = ((sum(sizes[stream] for stream in group), group) for group in groups.values())
    for weight, streams in sorted(weighed, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest] += streams
        loads[lightest] += weight
    return [share for share in shares if share]
