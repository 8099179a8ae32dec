"""Detects counts that keep falling short of what their play accounts for."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from itertools import groupby
from math import log
from typing import NamedTuple

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.streaks import FALSE_ALARMS_PER_DAY, Streaks, Wager, weigh

# A variance is material from this share of the chips and drop that were counted.
_MATERIAL = 0.0005
# The share of honest counts that are materially short, at most, unless more than that are over.
HONEST_RATE = 0.1
# Honest slips go either way, so shortfalls of any size count in the end.
_ANY_SHORTFALL = Wager(0.5, 0.95)
_STAKE = log(FALSE_ALARMS_PER_DAY / 3)


class Counted(NamedTuple):
    """A tracked table's finished count, in that table's minor units."""

    table: str
    day: date
    start: datetime
    end: datetime
    currency: str
    counted: int
    variance: int

    @property
    def is_material(self) -> bool:
        return abs(self.variance) > self.counted * _MATERIAL


def short_counts(counts: Sequence[Counted]) -> list[Alert]:
    """The alerts in a floor's counts. They are few and can be amended, so all are read anew."""
    over = sum(count.variance > 0 and count.is_material for count in counts)
    # How often counts come out over shows how often they come out short by mere miscounting.
    honest = min(max(HONEST_RATE, 1.5 * over / max(len(counts), 1)), 0.5)
    wagers = [Wager(honest, 0.6), Wager(honest, 0.95)]
    alerts: dict[tuple[str, datetime], Alert] = {}
    for _, of_table in groupby(sorted(counts), key=lambda count: count.table):
        for alert in _alerts(list(of_table), wagers):
            alerts[alert.subject, alert.start] = alert
    return list(alerts.values())


def _alerts(counts: list[Counted], wagers: list[Wager]) -> Iterator[Alert]:
    streaks: Streaks = {}
    for count in counts:
        is_short = count.variance < 0
        gains = {wager.name: wager.gain(is_short and count.is_material, 1) for wager in wagers}
        gains["any"] = _ANY_SHORTFALL.gain(is_short, 1)
        ringing = []
        for test, gain in gains.items():
            if streak := weigh(streaks, test, gain, _STAKE, count.start, is_short, 1):
                streak.add_money(count.currency, -count.variance)
                ringing += [streak] if streak.rings else []
        longest = max(ringing, key=lambda streak: streak.trials, default=None)
        if longest and is_short and longest.amounts[count.currency] > 0:
            yield Alert(
                kind="short_counts",
                table=count.table,
                start=longest.start,
                end=count.end,
                seen=longest.seen,
                trials=longest.trials,
                amounts=dict(longest.amounts),
            )
