"""Events a second through each path, each against its baseline from the same pass."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

import click

from bench import baselines
from bench.against import compare
from bench.client import EVENTS_A_ROUND, Wire
from bench.paths import Cost, commands_cost, lone_events, recording_cost, settling_cost, whole
from bench.rig import Rig, open_rig
from pitbook_domain.simulation import simulate

TABLES = 24
_LIBRARY_EVENTS = 50_000


class Figure(NamedTuple):
    path: str
    cost: Cost
    baseline: str
    baseline_rate: float


@click.command()
@click.option("--events", "size", default=400_000, show_default=True, help="About this many.")
@click.option("--passes", default=5, show_default=True)
@click.option("--against", metavar="COMMIT", help="Beside that commit, or a checkout's folder.")
def throughput(size: int, passes: int, against: str | None) -> None:
    """Recording, settling, rebuilding and verifying, against their baselines."""
    events = list(simulate(TABLES, max(size // TABLES // EVENTS_A_ROUND, 1), seed=1))
    if against:
        compare(events, passes, against)
        return
    with open_rig() as rig:
        results = [list(_one_pass(rig, events)) for _ in range(passes)]
    click.echo(f"{len(events):,} events at {TABLES} tables; the median of {passes} passes.")
    click.echo(
        f"{'':36}{'events/s':>9}  {'CPU, µs'}  {'baseline':14}{'events/s':>9}  ratio (range)"
    )
    for figures in zip(*results, strict=True):
        ratios = [figure.cost.rate / figure.baseline_rate for figure in figures]
        click.echo(
            f"{figures[0].path:36}{median(f.cost.rate for f in figures):9,.0f}  "
            f"{median(f.cost.cpu_us for f in figures):7,.1f}  "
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
    load, lone = whole(events), lone_events(events)
    copy = _Baseline("COPY", partial(baselines.copy_rate, rig, events))
    yield Figure("recorded", recording_cost(rig, load), *copy.around())
    saved = events[:_LIBRARY_EVENTS]
    library = _Baseline("eventsourcing", partial(baselines.library_rate, rig, saved))
    with rig.book() as subject:
        settled = settling_cost(rig, subject, load)
        against_library = Figure("the same", settled, *library.around())
        yield Figure("recorded, settled and in the ledger", settled, *copy.around())
        yield against_library
        costs = commands_cost(rig, subject, len(events))
    beside_commands = copy.around()
    yield from (Figure(command, cost, *beside_commands) for command, cost in costs.items())
    bare = _Baseline("bare route", partial(baselines.bare_route_rate, rig, lone.requests))
    yield Figure("one event a request", recording_cost(rig, lone), *bare.around())
