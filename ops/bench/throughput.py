"""Events a second through each path, each against its baseline from the same pass."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from statistics import median
from typing import NamedTuple

import click

from bench import baselines, paths
from bench.against import compare
from bench.paths import Cost, commands_cost, lone_events, recording_cost, settling_cost, whole
from bench.rig import Rig, open_rig
from bench.workloads import WORKLOADS, Workload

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
@click.option("--workload", "workloads", type=click.Choice(list(WORKLOADS)), multiple=True)
@click.option("--path", "wanted", type=click.Choice(paths.PATHS), multiple=True)
def throughput(
    size: int, passes: int, against: str | None, workloads: tuple[str, ...], wanted: tuple[str, ...]
) -> None:
    """Recording, settling, rebuilding and verifying, against their baselines.

    It takes every workload and every path, unless some are named.
    """
    for name in workloads or WORKLOADS:
        if against:
            compare(WORKLOADS[name](size), wanted or paths.PATHS, passes, against)
        else:
            _measure(WORKLOADS[name](size), wanted or paths.PATHS, passes)


def _measure(play: Workload, wanted: Collection[str], passes: int) -> None:
    with open_rig() as rig:
        results = [list(_one_pass(rig, play, wanted)) for _ in range(passes)]
    click.echo(f"{len(play.events):,} events: {play.title}. The median of {passes} passes.")
    click.echo(
        f"{'':36}{'events/s':>9}{paths.CPU_HEADINGS}  {'baseline':14}{'events/s':>9}  ratio (range)"
    )
    for figures in zip(*results, strict=True):
        ratios = [figure.cost.rate / figure.baseline_rate for figure in figures]
        click.echo(
            f"{figures[0].path:36}{median(f.cost.rate for f in figures):9,.0f}"
            f"{paths.cpu_columns([f.cost for f in figures])}  "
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


def _one_pass(rig: Rig, play: Workload, wanted: Collection[str]) -> Iterator[Figure]:
    load, lone = whole(play), lone_events(play)
    copy = _Baseline("COPY", partial(baselines.copy_rate, rig, play.events))
    if "recorded" in wanted:
        yield Figure(paths.RECORDED, recording_cost(rig, load), *copy.around())
    if "settled" in wanted or "commands" in wanted:
        saved = play.events[:_LIBRARY_EVENTS]
        library = _Baseline("eventsourcing", partial(baselines.library_rate, rig, saved))
        with rig.book() as subject:
            settled = settling_cost(rig, subject, load)
            against_library = Figure("the same", settled, *library.around())
            yield Figure(paths.SETTLED, settled, *copy.around())
            yield against_library
            costs = commands_cost(rig, subject, load.events) if "commands" in wanted else {}
        if costs:
            beside = copy.around()
            yield from (Figure(command, cost, *beside) for command, cost in costs.items())
    if "lone" in wanted:
        bare = _Baseline("bare route", partial(baselines.bare_route_rate, rig, lone))
        yield Figure(paths.LONE, recording_cost(rig, lone), *bare.around())
