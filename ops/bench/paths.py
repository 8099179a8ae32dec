"""What each path through the book costs: its time, and the CPU of all but the senders."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bench.checkouts import Checkout
from bench.client import Wire, requests_of, send
from bench.rig import Rig, Subject
from pitbook_domain.simulation import simulate

BATCH = 500
_LONE_EVENTS = 6000


class Load(NamedTuple):
    events: int
    requests: list[list[bytes]]


class Cost(NamedTuple):
    rate: float
    cpu_us: float


def whole(events: Sequence[Wire]) -> Load:
    return Load(len(events), requests_of(events, BATCH))


def lone_events(events: Sequence[Wire]) -> Load:
    first = events[:_LONE_EVENTS]
    return Load(len(first), requests_of(first, 1))


def recording_cost(rig: Rig, load: Load, checkout: Checkout | None = None) -> Cost:
    with rig.book(checkout) as subject, subject.api():
        _warm_up(subject)
        return _cost(rig, load.events, partial(send, subject.port, subject.token, load.requests))


def settling_cost(rig: Rig, subject: Subject, load: Load) -> Cost:
    def record_and_settle() -> None:
        send(subject.port, subject.token, load.requests)
        subject.drained()

    with subject.api(), subject.workers():
        # Long enough for the jobs that run at every start.
        _warm_up(subject, seconds=6)
        subject.warmed()
        return _cost(rig, load.events, record_and_settle)


def commands_cost(rig: Rig, subject: Subject, events: int) -> dict[str, Cost]:
    subject.command("seal")
    return {n: _cost(rig, events, partial(subject.command, n)) for n in ("verify", "rebuild")}


def _cost(rig: Rig, events: int, work: Callable[[], object]) -> Cost:
    def cpu_seconds() -> float:
        return sum(used for part, used in rig.cpu_seconds().items() if part != "senders")

    used, started = cpu_seconds(), time.perf_counter()
    work()
    seconds = time.perf_counter() - started
    return Cost(events / seconds, (cpu_seconds() - used) / events * 1e6)


def _warm_up(subject: Subject, seconds: float = 1) -> None:
    """Connections are opened and Celery is imported before the clock starts."""
    send(subject.port, subject.token, requests_of(simulate(8, 4, seed=2, prefix="warm-"), 5))
    time.sleep(seconds)
