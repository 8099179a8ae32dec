"""Events a second through each path, each against its baseline from the same pass."""

import time
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import click

from bench import baselines
from bench.client import EVENTS_A_ROUND, Wire, requests_of, send
from bench.rig import Rig, Subject, open_rig
from pitbook_domain.simulation import simulate

TABLES = 24
_SINGLE_EVENTS = 6000
_LIBRARY_EVENTS = 50_000


class Figure(NamedTuple):
    path: str
    rate: float
    baseline: str
    baseline_rate: float


@click.command()
@click.option("--events", "size", default=400_000, show_default=True, help="About this many.")
@click.option("--passes", default=3, show_default=True)
def throughput(size: int, passes: int) -> None:
    """Recording, settling, rebuilding and verifying, against their baselines."""
    events = list(simulate(TABLES, max(size // TABLES // EVENTS_A_ROUND, 1), seed=1))
    with open_rig() as rig:
        results = [list(_one_pass(rig, events)) for _ in range(passes)]
    click.echo(f"{len(events):,} events at {TABLES} tables; the median of {passes} passes.")
    click.echo(f"{'':36}{'events/s':>9}  {'baseline':14}{'events/s':>9}  ratio (range)")
    for figures in zip(*results, strict=True):
        ratios = [figure.rate / figure.baseline_rate for figure in figures]
        click.echo(
            f"{figures[0].path:36}{median(f.rate for f in figures):9,.0f}  "
            f"{figures[0].baseline:14}{median(f.baseline_rate for f in figures):9,.0f}  "
            f"{median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def _one_pass(rig: Rig, events: Sequence[Wire]) -> Iterator[Figure]:
    requests, size = requests_of(events, baselines.BATCH), len(events)
    copy = ("COPY", baselines.copy_rate(rig, events))
    with rig.book() as subject, subject.api():
        _warm_up(subject)
        yield Figure("recorded", size / send(subject.port, subject.token, requests), *copy)
    library = ("eventsourcing", baselines.library_rate(rig, events[:_LIBRARY_EVENTS]))
    with rig.book() as subject:
        with subject.api(), subject.workers():
            # Long enough for the jobs that run at every start.
            _warm_up(subject, seconds=6)
            subject.drained()
            started = time.perf_counter()
            send(subject.port, subject.token, requests)
            subject.drained()
            settled = size / (time.perf_counter() - started)
        yield Figure("recorded, settled and in the ledger", settled, *copy)
        yield Figure("the same", settled, *library)
        subject.command("seal")
        for command in ("verify", "rebuild"):
            yield Figure(command, size / subject.command(command)[0], *copy)
    singles = requests_of(events[:_SINGLE_EVENTS], 1)
    bare = ("bare route", baselines.bare_route_rate(rig, singles))
    with rig.book() as subject, subject.api():
        _warm_up(subject)
        seconds = send(subject.port, subject.token, singles)
        yield Figure("one event a request", sum(map(len, singles)) / seconds, *bare)


def _warm_up(subject: Subject, seconds: float = 1) -> None:
    """Connections are opened and Celery is imported before the clock starts."""
    send(subject.port, subject.token, requests_of(simulate(8, 4, seed=2, prefix="warm-"), 5))
    time.sleep(seconds)
