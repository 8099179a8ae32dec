"""What each path through the book costs: its time, and the CPU of all but the senders."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from bench.checkouts import Checkout
from bench.client import requests_of, send
from bench.rig import Rig, Subject
from bench.workloads import Workload
from pitbook_domain.simulation import simulate

BATCH = 500
RECORDED, SETTLED, LONE = "recorded", "recorded, settled and in the ledger", "one event a request"
# What `--path` takes.
PATHS = ("recorded", "settled", "commands", "lone")
PARTS = ("Postgres", "settling", "API", "jobs")
_LONE_EVENTS = 6000


class Load(NamedTuple):
    events: int
    requests: list[list[bytes]]
    reconnects: bool

    def send_to(self, subject: Subject) -> None:
        send(subject.port, subject.feed_token, self.requests, reconnects=self.reconnects)


class Cost(NamedTuple):
    rate: float
    # Microseconds of CPU an event, by part.
    parts: dict[str, float]

    @property
    def cpu_us(self) -> float:
        return sum(self.parts.values())


def cpu_columns(costs: Sequence[Cost]) -> str:
    """The medians: in all, and then in each of PARTS."""
    shares = (median(cost.parts.get(part, 0) for cost in costs) for part in PARTS)
    return "".join(f"{us:9,.1f}" for us in (median(cost.cpu_us for cost in costs), *shares))


CPU_HEADINGS = "".join(f"{name:>9}" for name in ("CPU, µs", *PARTS))


def whole(play: Workload) -> Load:
    return Load(len(play.events), requests_of(play.events, BATCH), play.reconnects)


def lone_events(play: Workload) -> Load:
    first = play.events[:_LONE_EVENTS]
    return Load(len(first), requests_of(first, 1), play.reconnects)


def recording_cost(rig: Rig, load: Load, checkout: Checkout | None = None) -> Cost:
    with rig.book(checkout) as subject, subject.api():
        _warm_up(subject)
        return _cost(rig, load.events, partial(load.send_to, subject))


def settling_cost(rig: Rig, subject: Subject, load: Load) -> Cost:
    def record_and_settle() -> None:
        load.send_to(subject)
        subject.drained()

    with subject.without_odds(), subject.api(), subject.workers():
        # Long enough for the jobs that run at every start.
        _warm_up(subject, seconds=6)
        subject.drained()
        return _cost(rig, load.events, record_and_settle)


def commands_cost(rig: Rig, subject: Subject, events: int) -> dict[str, Cost]:
    subject.command("seal")
    return {n: _cost(rig, events, partial(subject.command, n)) for n in ("verify", "rebuild")}


def _cost(rig: Rig, events: int, work: Callable[[], object]) -> Cost:
    before, started = rig.cpu_seconds(), time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    used = {part: now - before.get(part, 0) for part, now in rig.cpu_seconds().items()}
    del used["senders"]
    return Cost(events / seconds, {part: each / events * 1e6 for part, each in used.items()})


def _warm_up(subject: Subject, seconds: float = 1) -> None:
    """Connections are opened and Celery is imported before the clock starts."""
    requests = requests_of(simulate(8, 4, seed=2, prefix="warm-"), 5)
    send(subject.port, subject.feed_token, requests)
    time.sleep(seconds)
