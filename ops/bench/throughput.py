"""Events a second through each path, each against its baseline from the same pass."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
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
@click.option("--passes", default=5, show_default=True)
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


class _Baseline:
    """Measured before and after what is held against it, as a machine's speed wanders."""

    def __init__(self, name: str, measure: Callable[[], float]) -> None:
        self._name, self._measure = name, measure
        self._last = measure()

    def around(self) -> tuple[str, float]:
        """Its mean over the time since it was last measured."""
        before, self._last = self._last, self._measure()
        return self._name, (before + self._last) / 2


def _one_pass(rig: Rig, events: Sequence[Wire]) -> Iterator[Figure]:
    requests, size = requests_of(events, baselines.BATCH), len(events)
    copy = _Baseline("COPY", partial(baselines.copy_rate, rig, events))
    yield Figure("recorded", size / _seconds_to_record(rig, requests), *copy.around())
    saved = events[:_LIBRARY_EVENTS]
    library = _Baseline("eventsourcing", partial(baselines.library_rate, rig, saved))
    with rig.book() as subject:
        settled = size / _seconds_to_settle(subject, requests)
        against_library = Figure("the same", settled, *library.around())
        yield Figure("recorded, settled and in the ledger", settled, *copy.around())
        yield against_library
        subject.command("seal")
        rates = {command: size / subject.command(command)[0] for command in ("verify", "rebuild")}
    beside_commands = copy.around()
    yield from (Figure(command, rate, *beside_commands) for command, rate in rates.items())
    singles = requests_of(events[:_SINGLE_EVENTS], 1)
    bare = _Baseline("bare route", partial(baselines.bare_route_rate, rig, singles))
    rate = sum(map(len, singles)) / _seconds_to_record(rig, singles)
    yield Figure("one event a request", rate, *bare.around())


def _seconds_to_record(rig: Rig, requests: Sequence[Sequence[bytes]]) -> float:
    with rig.book() as subject, subject.api():
        _warm_up(subject)
        return send(subject.port, subject.token, requests)


def _seconds_to_settle(subject: Subject, requests: Sequence[Sequence[bytes]]) -> float:
    with subject.api(), subject.workers():
        # Long enough for the jobs that run at every start.
        _warm_up(subject, seconds=6)
        subject.warmed()
        started = time.perf_counter()
        send(subject.port, subject.token, requests)
        subject.drained()
        return time.perf_counter() - started


def _warm_up(subject: Subject, seconds: float = 1) -> None:
    """Connections are opened and Celery is imported before the clock starts."""
    send(subject.port, subject.token, requests_of(simulate(8, 4, seed=2, prefix="warm-"), 5))
    time.sleep(seconds)
