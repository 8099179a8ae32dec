"""Detects play or pay that keeps following another rule than the table's own."""

from msgspec import Struct, field

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.played import Played
from pitbook_domain.alerts.rivals import RIVALS
from pitbook_domain.alerts.streaks import Allowance, Streaks, weigh
from pitbook_domain.round.units import units_staked

_TESTS = sum(len(rival.wagers) for rival in RIVALS.values())


class RuleDetector(Struct):
    allowance: Allowance = field(default_factory=Allowance)
    rivals: dict[str, Streaks] = {}

    def see(self, played: Played) -> list[Alert]:
        stake = self.allowance.stake(played.day, usual_looks=600, tests=_TESTS)
        # A round with no finding followed no other rule, so it can only weaken a streak.
        names = RIVALS if played.sheet.findings else list(self.rivals)
        alerts = (self._weigh(name, played, stake) for name in names)
        return [alert for alert in alerts if alert]

    def _weigh(self, name: str, played: Played, stake: float) -> Alert | None:
        fits = RIVALS[name].fits(played)
        if fits is None:
            return None
        streaks, ringing = self.rivals.pop(name, {}), []
        for wager in RIVALS[name].wagers:
            streak = weigh(streaks, wager.name, wager.gain(fits, 1), stake, played.at, fits, 1)
            if streak and fits:
                streak.note(played.setup.dealer, 1, 1)
                for unit in units_staked(played.sheet.bets, played.setup.unit):
                    streak.add_money(unit.code, 0, unit.decimals)
                for (_, unit), excess in played.mispaid().items():
                    streak.add_money(unit.code, excess, unit.decimals)
                ringing += [streak] if streak.rings else []
        if streaks:
            self.rivals[name] = streaks
        if not ringing:
            return None
        longest = max(ringing, key=lambda streak: streak.seen)
        return Alert(
            kind="other_rule",
            topic=name,
            table=played.table,
            dealer=longest.only_part(),
            start=longest.start,
            end=longest.end,
            seen=longest.seen,
            trials=longest.trials,
            amounts=dict(longest.amounts),
            decimals=dict(longest.decimals),
        )
