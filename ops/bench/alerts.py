"""How soon each alert catches a planted fault, and how often honest play raises one.

    ops/run bench alerts catch [--runs 20]
    ops/run bench alerts honest [--floors 100]

Both are seeded, need no server, and put simulated play through the judge and the detectors.
"""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from random import Random
from statistics import median_low
from typing import Any, NamedTuple

import click

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.floor import FloorDetector
from pitbook_domain.alerts.short_counts import Counted, short_counts
from pitbook_domain.simulation import Faults, TablePlan
from pitbook_domain.simulation.judged import judged_rounds

ROUNDS_A_DAY = 600
DAYS_A_FLOOR = 5
# Each fault begins after this many honest rounds, and beside an honest table.
HONEST_ROUNDS = 600
HONEST_TABLES: list[dict[str, Any]] = [
    {"boxes": 1},
    {"boxes": 3, "rules": "vegas"},
    {"boxes": 2, "rules": "european", "suits": False},
    {"boxes": 2, "rules": "atlantic-city", "shuffles": False},
    {"boxes": 1, "rules": {"decks": 2}},
    {"boxes": 1, "penetration": 0},
]


class Case(NamedTuple):
    title: str
    kind: str
    faults: Faults
    table: dict[str, Any]


CASES = [
    Case("No kings, one box", "shoe", Faults(missing=("K",)), {"boxes": 1}),
    Case("No kings, three boxes", "shoe", Faults(missing=("K",)), {}),
    Case(
        "No kings, one box, no suits or shuffles",
        "shoe",
        Faults(missing=("K",)),
        {"boxes": 1, "suits": False, "shuffles": False},
    ),
    Case("No king of spades, three boxes", "shoe", Faults(missing=("KS",) * 6), {}),
    Case("One king short, one box", "shoe", Faults(missing=("KS",)), {"boxes": 1}),
    Case("One king short, three boxes", "shoe", Faults(missing=("KS",)), {}),
    Case(
        "One king short, three boxes, no suits", "shoe", Faults(missing=("KS",)), {"suits": False}
    ),
    Case("Twelve aces too many", "shoe", Faults(extra=("AS", "AH", "AD", "AC") * 3), {}),
    Case(
        "One player overpaid in 10% of a dealer's rounds",
        "overpayments",
        Faults(favouritism=0.1),
        {},
    ),
    Case("One dealer errs ten times as often", "error_rate", Faults(carelessness=10), {}),
    Case("Dealers hit soft 17", "other_rule", Faults(dealt_as={"dealer_hits_soft_17": True}), {}),
    Case("Blackjack paid 6:5", "other_rule", Faults(dealt_as={"blackjack_pays": "6:5"}), {}),
]


@click.group("alerts", help=__doc__)
def study() -> None:
    pass


@study.command()
@click.option("--runs", default=20)
@click.option("--limit", default=60_000, help="Rounds after which a run gives up.")
def catch(runs: int, limit: int) -> None:
    """Rounds from a fault's start to its alert."""
    click.echo("| fault | median | slowest | other alerts |\n|---|---|---|---|")
    for case in CASES:
        results = [rounds_to_catch(case, seed, limit) for seed in range(runs)]
        taken, others = sorted(r for r, _ in results), sum(n for _, n in results)
        slowest = f"{taken[-1]:,}" if taken[-1] <= limit else f"over {limit:,}"
        click.echo(f"| {case.title} | {median_low(taken):,} | {slowest} | {others} |")
    days = sorted(days_to_catch_short_counts(seed) for seed in range(runs))
    click.echo(f"| Each count 200.00 short | {median_low(days)} counts | {days[-1]} counts | |")


@study.command()
@click.option("--floors", default=100, help="Each is six tables for five days.")
def honest(floors: int) -> None:
    """Alerts raised where nothing is wrong."""
    alarms = 0
    for seed in range(floors):
        alerts = {alert.subject: alert for alert in honest_alerts(seed)}
        alarms += len(alerts)
        for alert in alerts.values():
            click.echo(f"seed {seed}: {alert}")
        if (seed + 1) % 10 == 0 or seed + 1 == floors:
            table_days = (seed + 1) * len(HONEST_TABLES) * DAYS_A_FLOOR
            click.echo(f"{alarms} false alarms in {table_days:,} table-days")
    tables, days = 10, 90
    floors_of_counts = (miscounted(tables, days, Random(seed)) for seed in range(floors))
    alarms = sum(len(short_counts(counts)) for counts in floors_of_counts)
    click.echo(f"{alarms} false alarms in {floors * tables * days:,} counts that err either way")


def rounds_to_catch(case: Case, seed: int, limit: int) -> tuple[int, int]:
    """The rounds that it took, and how many alerts of other kinds came first."""
    faults = replace(case.faults, from_round=HONEST_ROUNDS + 1)
    neighbour = judged_rounds(TablePlan(name="A", number=2), HONEST_ROUNDS, seed)
    faulty = judged_rounds(
        TablePlan(name="B", faults=faults, **case.table), HONEST_ROUNDS + limit, seed
    )
    detector, others = FloorDetector(), set[str]()
    for played, dealt in chain(neighbour, faulty):
        for alert in detector.see(played):
            if alert.kind == case.kind and _names_fault(alert, faults):
                return int(dealt.round) - HONEST_ROUNDS, len(others)
            others.add(alert.subject)
    return limit + 1, len(others)


def _names_fault(alert: Alert, faults: Faults) -> bool:
    return alert.kind != "shoe" or alert.topic[0] == (faults.missing + faults.extra)[0][0]


def days_to_catch_short_counts(seed: int) -> int:
    counts = miscounted(tables=10, days=90, random=Random(seed))
    start = counts[30].day
    counts = [
        count._replace(variance=count.variance - 20_000)
        if count.table == "0" and count.day >= start
        else count
        for count in counts
    ]
    for days in range(1, 61):
        known = [count for count in counts if count.day < start + timedelta(days)]
        if any(alert.table == "0" for alert in short_counts(known)):
            return days
    return 61


def miscounted(tables: int, days: int, random: Random) -> list[Counted]:
    """Counts of 40,000.00, of which one in five is out by up to 50.00 either way."""
    first = datetime(2025, 1, 6, 6, tzinfo=UTC)
    return [
        Counted(
            str(table),
            (opens := first + timedelta(day)).date(),
            opens,
            opens + timedelta(1),
            "EUR",
            4_000_000,
            random.randint(-5000, 5000) if random.random() < 0.2 else 0,
        )
        for table in range(tables)
        for day in range(days)
    ]


def honest_alerts(seed: int) -> Iterator[Alert]:
    plans = [TablePlan(name=f"T{n}", number=n, **t) for n, t in enumerate(HONEST_TABLES, 1)]
    tables = [judged_rounds(plan, DAYS_A_FLOOR * ROUNDS_A_DAY, seed) for plan in plans]
    detector = FloorDetector()
    for rounds in zip(*tables, strict=True):
        for played, _ in rounds:
            yield from detector.see(played)
    yield from detector.review()
