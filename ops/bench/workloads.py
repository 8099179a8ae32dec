"""The play that is sent: a floor's full tables, and an online casino's single boxes."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from bench.client import EVENTS_A_ROUND, Wire
from pitbook_domain.simulation import TablePlan, events_of, interleave, simulate
from pitbook_domain.simulation.floor import sittings

_FLOOR_TABLES = 24
_EVENTS_A_ONE_BOX_ROUND = 9
# Only the preset bears on strategy, which takes the simulator seconds to work out.
_CHOICES: dict[str, tuple[object, ...]] = {
    "preset": ("classic", "vegas", "atlantic-city", "european"),
    "chip": ("0.01", "0.10", "0.50"),
    "rounding": ("down", "up"),
    "insurance": (False, True),
    "split_by": ("value", "rank"),
}
_RULE_SETS = [dict(zip(_CHOICES, each, strict=True)) for each in product(*_CHOICES.values())]


class Workload(NamedTuple):
    title: str
    events: list[Wire]
    # Each request comes on a connection of its own.
    reconnects: bool = False


def floor(size: int) -> Workload:
    rounds = max(size // _FLOOR_TABLES // EVENTS_A_ROUND, 1)
    title = f"three boxes at each of {_FLOOR_TABLES} tables"
    return Workload(title, list(simulate(_FLOOR_TABLES, rounds, seed=1)))


def one_box(size: int) -> Workload:
    rounds = max(size // len(_RULE_SETS) // _EVENTS_A_ONE_BOX_ROUND, 1)
    plans = [
        TablePlan(name=f"BJ-{number}", number=number, rules=rules, boxes=1)
        for number, rules in enumerate(_RULE_SETS, 1)
    ]
    events = interleave(events_of(plan, sittings(plan, rounds), seed=1) for plan in plans)
    title = f"one box under each of {len(_RULE_SETS)} rule sets, on new connections"
    return Workload(title, list(events), reconnects=True)


WORKLOADS: dict[str, Callable[[int], Workload]] = {"floor": floor, "one-box": one_box}
