"""A large book against a small one: the same requests on each, and the memory of commands."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median

import click
import msgspec

from bench.client import EVENTS, EVENTS_A_ROUND, Client, Wire
from bench.rig import Subject, open_rig
from pitbook.alerts.detecting import detect_through
from pitbook.compliance.issuing import issue_now
from pitbook.log.checkpoints import catch_up
from pitbook.log.database import Connection, connect
from pitbook.log.publishing import SHELL
from pitbook.log.reading import heads
from pitbook_domain.simulation import simulate
from pitbook_domain.streams import TABLE

TABLES = 10
_START = datetime(2025, 1, 6, 14, tzinfo=UTC)
_TURNS = 100
# The small book must have more days than this, as a day's report is issued only once.
_REPORT_TURNS = 6
_SIZES = """
    SELECT (SELECT count(*) FROM rounds), pg_total_relation_size('events'),
           pg_database_size(current_database())
"""

Probe = Callable[[int], object]


@click.command()
@click.option("--small", default=1_000_000, show_default=True, help="Events in the small book.")
@click.option("--large", default=10_000_000, show_default=True, help="Events in the large book.")
def scale(small: int, large: int) -> None:
    """Ten times the days at the same tables: what gets slower, and how much memory it takes."""
    with open_rig() as rig, ExitStack() as stack:
        books = [stack.enter_context(rig.book()) for _ in range(2)]
        for subject, size in zip(books, (small, large), strict=True):
            _fill(subject, size)
            stack.enter_context(subject.api())
        one, other = (stack.enter_context(closing(_Probes(book))).all() for book in books)
        with connect(books[0].book.settings.database_url) as owner:
            for (name, turns, in_small), (_, _, in_large) in zip(one, other, strict=True):
                _compare(owner, name, turns, in_small, in_large)
        backup = str(rig.folder / "backup")
        for command in (["seal"], ["backup", backup], ["verify"], ["rebuild"]):
            _show_command(command[0], *books[1].command(*command))


def _fill(subject: Subject, size: int) -> None:
    path = subject.book.settings.data / "events.jsonl"
    events = simulate(TABLES, size // TABLES // EVENTS_A_ROUND, seed=1, start=_START)
    with path.open("wb") as file:
        written = sum(bool(file.write(msgspec.json.encode(event) + b"\n")) for event in events)
    _show_command(f"import of {written:,} events", *subject.command("import", str(path)))
    path.unlink()
    with connect(subject.book.settings.database_url) as connection:
        connection.execute("VACUUM ANALYZE")
        ((rounds, log_bytes, all_bytes),) = connection.execute(_SIZES).fetchall()
    click.echo(
        f"  {rounds:,} rounds of {written / rounds:.1f} events; "
        f"{all_bytes // rounds:,} bytes on disk for each, {log_bytes // rounds:,} of them the log"
    )


def _show_command(name: str, seconds: float, megabytes: int) -> None:
    click.echo(f"{name}: {seconds:,.0f} s, largest process {megabytes} MB")


def _compare(owner: Connection, name: str, turns: int, *probes: Probe) -> None:
    """In turn, so that whatever else the machine does weighs on both books alike."""
    # After it, each page's first change is logged whole. That is the large book's worst case.
    owner.execute("CHECKPOINT")
    times: list[list[float]] = [[] for _ in probes]
    logged = [0 for _ in probes]
    for turn in range(turns):
        for place, probe in enumerate(probes):
            position, started = _wal_position(owner), time.perf_counter()
            probe(turn)
            times[place].append(time.perf_counter() - started)
            logged[place] += _wal_position(owner) - position
    small, large = (median(seconds) * 1000 for seconds in times)
    wal = " and ".join(f"{total // turns // 1000:,}" for total in logged)
    click.echo(f"{name:30}{small:8.1f} ms {large:8.1f} ms  ratio {large / small:.2f}  WAL {wal} kB")


def _wal_position(owner: Connection) -> int:
    return int(owner.execute("SELECT pg_current_wal_insert_lsn() - '0/0'").fetchall()[0][0])


def _counted_on(event: Wire, by: int) -> Wire:
    """Under an id and a round that the book does not have."""
    renamed = dict(event)
    for name in {"id", "round"} & event.keys():
        prefix, dash, number = event[name].rpartition("-")
        renamed[name] = f"{prefix}{dash}{int(number) + by}"
    return renamed


def _scattered(event: Wire, among: int, chance: Random) -> Wire:
    """Its id sorts beside any one of the table's earlier ids, as a random UUID does among such."""
    prefix, dash, number = event["id"].rpartition("-")
    return event | {"id": f"{prefix}{dash}{chance.randrange(among)}.{number}"}


def _bodies(events: list[Wire]) -> list[bytes]:
    return [msgspec.json.encode(events[n * 500 :][:500]) for n in range(_TURNS)]


class _Probes:
    def __init__(self, subject: Subject) -> None:
        self._book = subject.book
        self._client = Client(subject.port, subject.token)
        later = simulate(TABLES, _TURNS * 3, seed=2, start=datetime.now(UTC) - timedelta(days=2))
        events, chance = list(later), Random(2)
        with self._book.connection() as connection:
            held = min(heads(connection, [TABLE]).values())
        counting = [_counted_on(event, 50_000_000) for event in events]
        scattered = [_scattered(_counted_on(event, 60_000_000), held, chance) for event in events]
        self._recordings = {
            "recording, ids counting up": _bodies(counting),
            "recording, ids scattered": _bodies(scattered),
        }

    def all(self) -> Iterator[tuple[str, int, Probe]]:
        paths = {
            "opening a round": "/tables/BJ-1/rounds/{round}",
            "its replay, from the log": "/tables/BJ-2/rounds/{round}/replay",
            "a search by table and time": "/rounds?limit=20&table=BJ-3&from={at}",
            "a search by player": "/rounds?limit=20&player=p-1001&order=newest",
            "a search by finding": "/rounds?limit=20&finding=mispaid",
            "balances": "/ledger/balances",
            "one day's balances": "/ledger/balances?day=2025-01-07",
        }
        for name, path in paths.items():
            yield name, _TURNS, self._reading(path)
        for name, bodies in self._recordings.items():
            yield name, _TURNS, self._recording(bodies)
        # As the workers would have, so that the reports are not timed on it.
        catch_up(self._book)
        detect_through(self._book, _START.date() + timedelta(days=_REPORT_TURNS))
        yield "one day's report", _REPORT_TURNS, self._report

    def close(self) -> None:
        self._client.close()

    def _reading(self, path: str) -> Probe:
        def read(turn: int) -> bytes:
            at = f"{_START + timedelta(minutes=5 * turn):%FT%TZ}"
            return self._client.call("/api/v1" + path.format(round=1 + turn, at=at))

        return read

    def _recording(self, bodies: list[bytes]) -> Probe:
        return lambda turn: self._client.call(EVENTS, bodies[turn])

    def _report(self, turn: int) -> object:
        return issue_now(self._book, _START.date() + timedelta(days=turn), SHELL)
