"""Detects a dealer or a table whose rate of errors stands out from the rest of the floor."""

from datetime import datetime

from msgspec import Struct, field

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.peers import stands_out
from pitbook_domain.alerts.streaks import Frequency, Streak, Streaks, Wager, weigh

# The share of rounds in which an honest dealer errs, at most.
HONEST_RATE = 0.01
WAGERS = [Wager(HONEST_RATE, suspected) for suspected in (0.03, 0.1, 0.3)]
# What peers are taken to do until they have been seen. It is high, so that the first table of an
# import does not stand out merely for having come first.
_PRESUMED_RATE = 0.03
_REMEMBERED_ROUNDS = 200_000


class ErrorDetector(Struct):
    record: Frequency = field(default_factory=Frequency)
    streaks: Streaks = {}
    rang_at: datetime | None = None

    def see(self, erred: bool, stake: float, at: datetime, part: str | None) -> None:
        """`part` is the dealer in a table's detector, and the table in a dealer's."""
        self.record.add(erred, 1)
        if self.record.trials > _REMEMBERED_ROUNDS:
            self.record = Frequency(self.record.seen // 2, self.record.trials // 2)
        if not (erred or self.streaks):
            return
        for wager in WAGERS:
            streak = weigh(self.streaks, wager.name, wager.gain(erred, 1), stake, at, erred, 1)
            if streak:
                streak.note(part, erred, 1)
                if erred and streak.rings:
                    self.rang_at = max(at, self.rang_at or at)

    @property
    def has_rung(self) -> bool:
        return any(streak.has_rung for streak in self.streaks.values())

    def dealer_alert(self, dealer: str, peers: Frequency) -> Alert | None:
        for streak in self._rung():
            if stands_out(streak.tally, peers, _PRESUMED_RATE):
                return self._alert(streak, peers, streak.only_part(), dealer)
        return None

    def table_alert(self, table: str, peers: Frequency) -> Alert | None:
        """A table stands out only where it still would without its worst dealer."""
        for streak in self._rung():
            named = [tally for dealer, tally in streak.parts.items() if dealer]
            rest = streak.tally.less(max(named, key=lambda tally: tally.seen, default=Frequency()))
            if all(stands_out(own, peers, _PRESUMED_RATE) for own in (streak.tally, rest)):
                return self._alert(streak, peers, table, None)
        return None

    # The names under which they were released.
    dealer_lead = dealer_alert
    table_lead = table_alert

    def _rung(self) -> list[Streak]:
        rung = [streak for streak in self.streaks.values() if streak.has_rung]
        return sorted(rung, key=lambda streak: streak.start)

    def _alert(
        self, streak: Streak, peers: Frequency, table: str | None, dealer: str | None
    ) -> Alert:
        return Alert(
            kind="error_rate",
            table=table,
            dealer=dealer,
            start=streak.start,
            end=self.rang_at or streak.start,
            seen=streak.seen,
            trials=streak.trials,
            expected=round((peers.rate if peers.trials else HONEST_RATE) * streak.trials),
        )
