"""The one place that knows every capability. Each offers its parts under the same file names."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from pitbook.log.book import Job
from pitbook.log.projector import Projector

# From the bottom up, which is also the order in which projections follow a batch.
CAPABILITIES = (
    "log",
    "web",
    "access",
    "recording",
    "rounds",
    "ledger",
    "amendments",
    "integrity",
    "odds",
    "cashier.payouts",
    "cashier.counts",
    "cashier.reconciliation",
    "disputes",
    "evidence",
    "alerts",
    "compliance",
    "running",
)


def offered(file: str, name: str) -> Iterator[Any]:
    """The value `name` in `file` of each capability that has one."""
    for capability in CAPABILITIES:
        if Path(__file__).parent.joinpath(*capability.split("."), f"{file}.py").exists():
            module = import_module(f"pitbook.{capability}.{file}")
            if hasattr(module, name):
                yield getattr(module, name)


def projectors() -> Sequence[Projector]:
    from pitbook.rounds.settling import play_projector

    followers = [one for some in offered("projection", "FOLLOWERS") for one in some]
    others = [one for some in offered("projection", "PROJECTORS") for one in some]
    return [play_projector(followers), *others]


def jobs() -> list[Job]:
    return [job for some in offered("tasks", "JOBS") for job in some]
