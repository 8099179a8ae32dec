"""Several simulated tables, playing side by side."""

import heapq
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from typing import Any

from pitbook_domain.simulation.plan import DealtRound, Sitting, TablePlan, WireEvent
from pitbook_domain.simulation.table import Table

SITTING_SECONDS = 10 * 3600
# Play is dated from the first unless it is too long to end by the second. Neither comes from a
# clock, so a seed always gives the same events and none of them lies in the future.
_USUAL_START = datetime(2025, 1, 6, 14, tzinfo=UTC)
_LATEST_START = datetime(2025, 6, 30, 14, tzinfo=UTC)
_MOST_DAYS = 20 * 365


def simulate(
    tables: int,
    rounds: int,
    seed: int,
    *,
    prefix: str = "BJ-",
    start: datetime | None = None,
    **plan: Any,
) -> Iterator[WireEvent]:
    """The events of `rounds` rounds at each table, in order of time.

    The tables are named `prefix` and a number. `plan` is any of the fields of `TablePlan`.
    """
    plans = _plans(tables, rounds, prefix, plan)
    return interleave(events_of(each, sittings(each, rounds, start), seed) for each in plans)


def dealt_rounds(
    tables: int, rounds: int, seed: int, *, prefix: str = "BJ-", **plan: Any
) -> Iterator[DealtRound]:
    """The truth about the rounds that `simulate` gives for the same arguments, table by table."""
    for each in _plans(tables, rounds, prefix, plan):
        turns = Table(each, seed).play(sittings(each, rounds))
        yield from (dealt for _, dealt in turns if dealt)


def events_of(plan: TablePlan, days: Iterable[Sitting], seed: int) -> Iterator[WireEvent]:
    # Built at once, so that a bad plan is refused before the first event is asked for.
    table = Table(plan, seed)
    return (event for events, _ in table.play(days) for event in events)


def interleave(feeds: Iterable[Iterable[WireEvent]]) -> Iterator[WireEvent]:
    return iter(heapq.merge(*feeds, key=itemgetter("at")))


def sittings(plan: TablePlan, rounds: int, start: datetime | None = None) -> Iterator[Sitting]:
    """Ten hours of play a day, for as many days as the rounds take."""
    daily = max(SITTING_SECONDS // plan.round_seconds, 1)
    days = max(-(-rounds // daily), 1)
    first = start or min(_USUAL_START, _LATEST_START - timedelta(days=days))
    for day in range(days):
        opens = first + timedelta(days=day)
        gaming_day = (opens - timedelta(hours=6)).date()
        yield Sitting(gaming_day, opens, min(daily, rounds - day * daily))


def _plans(tables: int, rounds: int, prefix: str, plan: dict[str, Any]) -> list[TablePlan]:
    # A run too long for twenty years is dealt faster.
    fastest = max(SITTING_SECONDS * _MOST_DAYS // max(rounds, 1), 1)
    plan = {"round_seconds": min(TablePlan.round_seconds, fastest), **plan}
    return [TablePlan(name=f"{prefix}{n}", number=n, **plan) for n in range(1, tables + 1)]
