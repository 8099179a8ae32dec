"""Watches a table for play or pay that keeps following another rule than its own."""

from msgspec import Struct, field

from pitbook_domain.watch.lead import Lead
from pitbook_domain.watch.played import Played
from pitbook_domain.watch.rivals import RIVALS
from pitbook_domain.watch.streaks import Allowance, Streaks, weigh

_TESTS = sum(len(rival.wagers) for rival in RIVALS.values())


class RuleWatch(Struct):
    allowance: Allowance = field(default_factory=Allowance)
    rivals: dict[str, Streaks] = {}

    def see(self, played: Played) -> list[Lead]:
        stake = self.allowance.stake(played.day, usual_looks=600, tests=_TESTS)
        # A round with no finding followed no other rule, so it can only weaken a streak.
        names = RIVALS if played.sheet.findings else list(self.rivals)
        leads = (self._weigh(name, played, stake) for name in names)
        return [lead for lead in leads if lead]

    def _weigh(self, name: str, played: Played, stake: float) -> Lead | None:
        fits = RIVALS[name].fits(played)
        if fits is None:
            return None
        streaks, ringing = self.rivals.pop(name, {}), []
        for wager in RIVALS[name].wagers:
            streak = weigh(streaks, wager.name, wager.gain(fits, 1), stake, played.at, fits, 1)
            if streak and fits:
                streak.note(played.setup.dealer, 1, 1)
                streak.add_money(played.setup.currency, sum(e for _, e in played.excesses()))
                ringing += [streak] if streak.rings else []
        if streaks:
            self.rivals[name] = streaks
        if not ringing:
            return None
        longest = max(ringing, key=lambda streak: streak.seen)
        return Lead(
            kind="other_rule",
            topic=name,
            table=played.table,
            dealer=longest.only_part(),
            start=longest.start,
            end=longest.end,
            seen=longest.seen,
            trials=longest.trials,
            amounts=dict(longest.amounts),
        )
