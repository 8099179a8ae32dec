"""The throughput of this checkout beside another's. They take turns, on the same servers."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from statistics import median

import click

from bench import paths
from bench.checkouts import ROOT, Checkout, checkout_of
from bench.paths import Cost
from bench.rig import Rig, open_rig
from bench.workloads import Workload


def compare(play: Workload, wanted: Collection[str], passes: int, other: str) -> None:
    results: dict[str, tuple[list[Cost], list[Cost]]] = defaultdict(lambda: ([], []))
    with open_rig() as rig:
        sides = [Checkout("this", ROOT), checkout_of(other, rig.folder)]
        for number in range(passes):
            # Each goes first in every other pass, so that a drift in the machine favours neither.
            order = [number % 2, 1 - number % 2]
            for step in zip(*(_steps(rig, play, wanted, sides[n]) for n in order), strict=True):
                for side, costs in zip(order, step, strict=True):
                    for path, cost in costs.items():
                        results[path][side].append(cost)
    click.echo(f"{len(play.events):,} events: {play.title}. The median of {passes} passes.")
    click.echo(f"{'':8}{'events/s':>9}{paths.CPU_HEADINGS}")
    for path, (ours, theirs) in results.items():
        pairs = list(zip(ours, theirs, strict=True))
        ratios = [a.rate / b.rate for a, b in pairs]
        click.echo(
            f"{path}: {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}) times the "
            f"rate of {other}, for {median(a.cpu_us / b.cpu_us for a, b in pairs):.2f} of its CPU"
        )
        for name, own in (("this", ours), ("other", theirs)):
            click.echo(f"  {name:6}{median(c.rate for c in own):9,.0f}{paths.cpu_columns(own)}")


def _steps(
    rig: Rig, play: Workload, wanted: Collection[str], checkout: Checkout
) -> Iterator[dict[str, Cost]]:
    """Nothing is left running, or to vacuum, between two steps."""
    if "recorded" in wanted:
        yield {paths.RECORDED: paths.recording_cost(rig, paths.whole(play), checkout)}
    if "settled" in wanted or "commands" in wanted:
        with rig.book(checkout) as subject:
            costs = {paths.SETTLED: paths.settling_cost(rig, subject, paths.whole(play))}
            if "commands" in wanted:
                costs |= paths.commands_cost(rig, subject, len(play.events))
        yield costs
    if "lone" in wanted:
        yield {paths.LONE: paths.recording_cost(rig, paths.lone_events(play), checkout)}
