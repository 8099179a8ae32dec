"""From the answer to `round_ended` until that round's settlement is committed, on a busy floor."""

import random
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from statistics import quantiles
from threading import Event
from typing import NamedTuple

import click
import msgspec

from bench.client import EVENTS, Client, Wire, requests_of, send
from bench.rig import Subject, open_rig
from pitbook_domain.simulation import simulate
from pitbook_domain.streams import table_stream

_SENDERS = 16
_POLL_SECONDS = 0.003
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
        self.request: list[float] = []
        self.settling: list[float] = []


@click.command()
@click.option("--tables", default=1000, show_default=True)
@click.option("--round-seconds", default=60, show_default=True, help="A table's pace.")
@click.option("--seconds", default=90, show_default=True, help="How long to play.")
def latency(tables: int, round_seconds: int, seconds: int) -> None:
    """Time to settle, with every table sending one event a request."""
    before, shares = _plan(tables, round_seconds, seconds)
    times, stop = _Times(), Event()
    with open_rig() as rig, rig.book() as subject, subject.api(), subject.workers():
        send(subject.port, subject.token, requests_of(before, 100))
        subject.drained()
        with ThreadPoolExecutor(_SENDERS + 1) as threads:
            watching = threads.submit(_watch, subject, times, stop)
            began = time.perf_counter()
            try:
                list(threads.map(partial(_play, subject, times, began), shares))
                took = time.perf_counter() - began
            finally:
                stop.set()
            watching.result()
    rate = sum(map(len, shares)) / took
    click.echo(f"{seconds} s of play took {took:.0f} s to send.")
    click.echo(f"{tables:,} tables, {rate:,.0f} requests a second, {len(times.request):,} rounds.")
    request, settling = (quantiles(some, n=100) for some in (times.request, times.settling))
    for name, cuts in (("the round_ended request", request), ("then, until settled", settling)):
        click.echo(f"{name:26} median {cuts[49] * 1000:6.1f} ms   p99 {cuts[98] * 1000:6.1f} ms")
    click.echo(f"ratio of the p99s: {settling[98] / request[98]:.1f}")


def _plan(tables: int, round_seconds: int, seconds: int) -> tuple[list[Wire], list[list[_Due]]]:
    """Tables are out of step with each other. What falls before the start is sent beforehand."""
    rounds = seconds // round_seconds + 2
    by_table: dict[str, list[Wire]] = defaultdict(list)
    for event in simulate(tables, rounds, seed=3):
        by_table[event["table"]].append(event)
    chance, before = random.Random(3), []
    shares: list[list[_Due]] = [[] for _ in range(_SENDERS)]
    for number, (table, events) in enumerate(by_table.items()):
        start = -chance.uniform(0, round_seconds)
        for place, event in enumerate(events):
            second = start + place * rounds * round_seconds / len(events)
            ends = (table_stream(table), event["round"]) if event["type"] == "round_ended" else None
            if second < 0:
                before.append(event)
            elif second < seconds:
                shares[number % _SENDERS].append(_Due(second, msgspec.json.encode(event), ends))
    return before, [sorted(share, key=lambda due: due.second) for share in shares]


def _play(subject: Subject, times: _Times, began: float, share: Sequence[_Due]) -> None:
    with closing(Client(subject.port, subject.token)) as client:
        for due in share:
            time.sleep(max(0, began + due.second - time.perf_counter()))
            sent = time.perf_counter()
            client.call(EVENTS, due.body)
            if due.ends:
                times.waiting[due.ends] = answered = time.perf_counter()
                times.request.append(answered - sent)


def _watch(subject: Subject, times: _Times, stop: Event) -> None:
    with subject.book.connection() as connection:
        while times.waiting or not stop.is_set():
            time.sleep(_POLL_SECONDS)
            if waiting := list(times.waiting):
                columns = [list(column) for column in zip(*waiting, strict=True)]
                for key in connection.execute(_SETTLED, columns).fetchall():
                    times.settling.append(time.perf_counter() - times.waiting.pop(key))
