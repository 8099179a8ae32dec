"""Evidence that may be looked at after every round without crying wolf.

Each test bets against honest play at fair odds, so under honest play its winnings (an e-value)
reach 1/p times its stake with a chance of at most p, however long it plays (Ville's inequality).
A test begins again with a fresh stake whenever that is more than it has left, so an honest past
never hides a new fault. The stakes of one table's day add up to that day's allowance of false
alarms, and an alarm is winnings of 1. All evidence is kept as its natural logarithm.
"""

from datetime import date, datetime
from math import log

from msgspec import Struct

from pitbook_domain.money import Money, Unit

# For each of five kinds of alert, which together stay under one in 1,000 table-days.
FALSE_ALARMS_PER_DAY = 1.6e-4
# Evidence past an alarm is capped, so that a streak ends soon after its fault does.
_CEILING = 2.0
_ENDS_BELOW = -12.0


class Allowance(Struct, array_like=True):
    """Shares out a day's false alarms among its looks, however many there turn out to be."""

    day: date = date.min
    looks: int = 0

    def stake(self, day: date, usual_looks: int, tests: float) -> float:
        if day > self.day:
            self.day, self.looks = day, 0
        self.looks += 1
        # These shares telescope to 1, and the first half goes to the day's `usual_looks`.
        share = usual_looks / ((usual_looks + self.looks - 1) * (usual_looks + self.looks))
        return log(FALSE_ALARMS_PER_DAY * share / tests)


class Frequency(Struct, array_like=True, gc=False):
    seen: int = 0
    trials: int = 0

    def add(self, seen: int, trials: int) -> None:
        self.seen += seen
        self.trials += trials

    def less(self, part: "Frequency") -> "Frequency":
        return Frequency(max(self.seen - part.seen, 0), max(self.trials - part.trials, 0))

    @property
    def rate(self) -> float:
        return self.seen / self.trials if self.trials else 0


class Streak(Struct, array_like=True):
    """One test's evidence, and what happened since it last began."""

    evidence: float
    start: datetime
    end: datetime
    seen: int = 0
    trials: int = 0
    has_rung: bool = False
    # The tally split by dealer or by table, and money by currency, where a test keeps them.
    parts: dict[str, Frequency] = {}
    amounts: dict[str, int] = {}
    decimals: dict[str, int] = {}

    @property
    def rings(self) -> bool:
        return self.evidence >= 0

    @property
    def tally(self) -> Frequency:
        return Frequency(self.seen, self.trials)

    def note(self, part: str | None, seen: int, trials: int) -> None:
        self.parts.setdefault(part or "", Frequency()).add(seen, trials)

    def add_money(self, currency: str, amount: int, decimals: int | None = None) -> None:
        """Without `decimals`, the amount is at the scale of what the streak holds."""
        held = self.amounts.get(currency, 0)
        if decimals is None:
            self.amounts[currency] = held + amount
            return
        total = Money(held, Unit(currency, self.decimals.get(currency, decimals)))
        total += Money(amount, Unit(currency, decimals))
        self.amounts[currency], self.decimals[currency] = total.minor, total.unit.decimals

    def only_part(self) -> str | None:
        """The dealer or table at which all that was seen happened, if there is one."""
        named = [part for part, tally in self.parts.items() if tally.seen]
        return (named[0] or None) if len(named) == 1 else None


Streaks = dict[str, Streak]


def weigh(
    streaks: Streaks, test: str, gain: float, stake: float, at: datetime, seen: int, trials: int
) -> Streak | None:
    """Settle one bet of a test, and give its streak unless that has come to nothing."""
    streak = streaks.get(test)
    if streak is None or (streak.evidence < stake and not streak.has_rung):
        if gain <= 0:
            streaks.pop(test, None)
            return None
        streak = streaks[test] = Streak(stake, at, at)
    streak.evidence = min(streak.evidence + gain, _CEILING)
    if streak.has_rung and streak.evidence < _ENDS_BELOW:
        del streaks[test]
        return None
    streak.has_rung = streak.has_rung or streak.evidence >= 0
    streak.seen += seen
    streak.trials += trials
    if gain > 0:
        # A dealer's tables are not always read in order of time.
        streak.start, streak.end = min(streak.start, at), max(streak.end, at)
    return streak


class Wager:
    """A bet that something happens at the rate `suspected`, and not at `honest`."""

    __slots__ = ("_on_hit", "_on_miss", "name")

    def __init__(self, honest: float, suspected: float) -> None:
        self.name = f"{suspected:.3g}"
        self._on_hit = log(suspected / honest)
        self._on_miss = log((1 - suspected) / (1 - honest))

    def gain(self, seen: int, trials: int) -> float:
        return seen * self._on_hit + (trials - seen) * self._on_miss
