"""The throughput of this checkout beside another's. They take turns, on the same servers."""

from collections.abc import Iterator, Sequence
from statistics import median

import click

from bench.checkouts import ROOT, Checkout, checkout_of
from bench.client import Wire
from bench.paths import Cost, commands_cost, lone_events, recording_cost, settling_cost, whole
from bench.rig import Rig, open_rig

_PATHS = (
    *("recorded", "recorded, settled and in the ledger"),
    *("verify", "rebuild", "one event a request"),
)


def compare(events: Sequence[Wire], passes: int, other: str) -> None:
    with open_rig() as rig:
        sides = [Checkout("this", ROOT), checkout_of(other, rig.folder)]
        results: list[list[list[Cost]]] = [[], []]
        for number in range(passes):
            # Each goes first in every other pass, so that a drift in the machine favours neither.
            order = [number % 2, 1 - number % 2]
            steps = zip(*(_steps(rig, events, sides[side]) for side in order), strict=True)
            for side, costs in zip(order, zip(*steps, strict=True), strict=True):
                results[side].append([cost for step in costs for cost in step])
    click.echo(f"{len(events):,} events; the median of {passes} passes. This, then {other}.")
    click.echo(f"{'':36}{'events/s':^17}  {'ratio (range)':21}{'µs of CPU an event':>18}  ratio")
    for place, path in enumerate(_PATHS):
        ours, theirs = ([costs[place] for costs in side] for side in results)
        pairs = list(zip(ours, theirs, strict=True))
        ratios = [a.rate / b.rate for a, b in pairs]
        rates = "".join(f"{median(c.rate for c in side):9,.0f}" for side in (ours, theirs))
        cpu = "".join(f"{median(c.cpu_us for c in side):9,.1f}" for side in (ours, theirs))
        click.echo(
            f"{path:35}{rates}  {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})  "
            f"{cpu}  {median(a.cpu_us / b.cpu_us for a, b in pairs):.2f}"
        )


def _steps(rig: Rig, events: Sequence[Wire], checkout: Checkout) -> Iterator[list[Cost]]:
    """In the order of _PATHS. Nothing is left running, or to vacuum, between two steps."""
    yield [recording_cost(rig, whole(events), checkout)]
    with rig.book(checkout) as subject:
        costs = [settling_cost(rig, subject, whole(events))]
        costs += commands_cost(rig, subject, len(events)).values()
    yield costs
    yield [recording_cost(rig, lone_events(events), checkout)]
