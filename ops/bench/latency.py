"""From the answer to `round_ended` until that round is settled, and until its change is read."""

import asyncio
import random
import resource
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import quantiles
from threading import Event
from typing import NamedTuple

import click
import msgspec

from bench.client import Client, Line, Wire, requests_of, send
from bench.rig import Subject, open_rig
from pitbook.log.database import columns_of
from pitbook_domain.simulation import simulate
from pitbook_domain.streams import table_stream

_POLL_SECONDS = 0.005
_CHANGES = "/api/v1/changes?type=round.settled,round.held&limit=1000&wait=1&cursor="
_PATIENCE_SECONDS = 60
_SETTLED = """
    SELECT wanted.* FROM unnest(%s::text[], %s::text[]) AS wanted (stream, round)
    WHERE 'open' <> (
        SELECT status FROM rounds WHERE stream = wanted.stream AND round = wanted.round
    )
"""

RoundKey = tuple[str, str]


class _Due(NamedTuple):
    second: float
    body: bytes
    ends: RoundKey | None


class _Times:
    def __init__(self) -> None:
        self.waiting: dict[RoundKey, float] = {}
        self.lateness: list[float] = []
        self.request: list[float] = []
        self.settling: list[float] = []
        # When each round's end was acknowledged, and when its change was first read.
        self.ended_at: dict[RoundKey, float] = {}
        self.read_at: dict[RoundKey, float] = {}


@click.command()
@click.option("--tables", default=1000, show_default=True)
@click.option("--round-seconds", default=60, show_default=True, help="A table's pace.")
@click.option("--seconds", default=150, show_default=True, help="How long to play.")
def latency(tables: int, round_seconds: int, seconds: int) -> None:
    """Time to settle, with every table sending one event a request on its own connection."""
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, tables + 1024), most_files))
    before, plays = _plan(tables, round_seconds, seconds)
    times, stop = _Times(), Event()
    with open_rig() as rig, rig.book() as subject, subject.api(), subject.workers():
        send(subject.port, subject.token, requests_of(before, 100))
        subject.warmed()
        with ThreadPoolExecutor(2) as threads:
            watching = [threads.submit(each, subject, times, stop) for each in (_watch, _follow)]
            used = rig.cpu_seconds()
            try:
                took = asyncio.run(_play_floor(subject, times, plays))
            finally:
                stop.set()
            used = {part: after - used[part] for part, after in rig.cpu_seconds().items()}
            for each in watching:
                each.result()
    rate = len(times.lateness) / took
    click.echo(f"{seconds} s of play took {took:.0f} s to send.")
    click.echo(f"{tables:,} tables, {rate:,.0f} requests a second, {len(times.request):,} rounds.")
    _show("sent behind its time", times.lateness)
    request = _show("the round_ended request", times.request)
    settling = _show("then, until settled", times.settling)
    until_read = [times.read_at[key] - at for key, at in times.ended_at.items()]
    reading = _show("or, until its change is read", until_read)
    click.echo(f"ratio of the p99s, settled to request: {settling / request:.1f}")
    click.echo(f"ratio of the p99s, read to settled: {reading / settling:.1f}")
    click.echo(
        "cores used: " + ", ".join(f"{part} {s / took:.2f}" for part, s in used.items() if s)
    )


def _show(name: str, seconds: Sequence[float]) -> float:
    """Gives the p99."""
    cuts = quantiles(seconds, n=100)
    click.echo(f"{name:28} median {cuts[49] * 1000:6.1f} ms   p99 {cuts[98] * 1000:6.1f} ms")
    return cuts[98]


def _plan(tables: int, round_seconds: int, seconds: int) -> tuple[list[Wire], list[list[_Due]]]:
    """Tables are out of step with each other. What falls before the start is sent beforehand."""
    rounds = seconds // round_seconds + 2
    by_table: dict[str, list[Wire]] = defaultdict(list)
    for event in simulate(tables, rounds, seed=3):
        by_table[event["table"]].append(event)
    chance, before = random.Random(3), []
    plays: dict[str, list[_Due]] = defaultdict(list)
    for table, events in by_table.items():
        start = -chance.uniform(0, round_seconds)
        for place, event in enumerate(events):
            second = start + place * rounds * round_seconds / len(events)
            ends = (table_stream(table), event["round"]) if event["type"] == "round_ended" else None
            if second < 0:
                before.append(event)
            elif second < seconds:
                plays[table].append(_Due(second, msgspec.json.encode(event), ends))
    return before, list(plays.values())


async def _play_floor(subject: Subject, times: _Times, plays: Sequence[Sequence[_Due]]) -> float:
    """No table waits for another, so a slow answer cannot ease the load. Gives the seconds."""
    began = time.perf_counter()
    await asyncio.gather(*(_play(subject, times, began, play) for play in plays))
    return time.perf_counter() - began


async def _play(subject: Subject, times: _Times, began: float, play: Sequence[_Due]) -> None:
    with closing(Line(subject.port, subject.token)) as line:
        for due in play:
            await asyncio.sleep(began + due.second - time.perf_counter())
            sent = time.perf_counter()
            times.lateness.append(sent - began - due.second)
            await line.record(due.body)
            if due.ends:
                times.waiting[due.ends] = times.ended_at[due.ends] = answered = time.perf_counter()
                times.request.append(answered - sent)


def _watch(subject: Subject, times: _Times, stop: Event) -> None:
    with subject.book.connection() as connection:
        while times.waiting or not stop.is_set():
            time.sleep(_POLL_SECONDS)
            if waiting := list(times.waiting):
                for key in connection.execute(_SETTLED, columns_of(waiting)).fetchall():
                    times.settling.append(time.perf_counter() - times.waiting.pop(key))


def _follow(subject: Subject, times: _Times, stop: Event) -> None:
    cursor, heard_at = "", time.perf_counter()
    with closing(Client(subject.port, subject.token)) as client:
        while not (stop.is_set() and times.ended_at.keys() <= times.read_at.keys()):
            page = msgspec.json.decode(client.call(_CHANGES + cursor))
            cursor, now = page["next"], time.perf_counter()
            for data in (item["data"] for item in page["items"]):
                times.read_at.setdefault((table_stream(data["table"]), data["round"]), now)
                heard_at = now
            if stop.is_set() and now - heard_at > _PATIENCE_SECONDS:
                raise RuntimeError("Some rounds were never announced.")
