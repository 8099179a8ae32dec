"""Detects a dealer's overpayments that fall on one player."""

from collections.abc import Iterator
from math import inf

from msgspec import Struct, field

from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.peers import stands_out
from pitbook_domain.alerts.played import Played
from pitbook_domain.alerts.streaks import Allowance, Frequency, Streak, Streaks, Wager, weigh

# The share of a player's rounds in which an honest dealer overpays them, at most.
HONEST_RATE = 0.005
_WAGERS = [Wager(HONEST_RATE, suspected) for suspected in (0.04, 0.2)]
_GIVES_UP_BELOW = -16.0
_MOST_PLAYERS = 50


class Suspicion(Struct, array_like=True):
    """What has followed one overpayment to a player."""

    streaks: Streaks
    # The dealer's overpayments to others, and underpayments to this player, since then.
    otherwise: int = 0
    is_reported: bool = False

    @property
    def is_scattered(self) -> bool:
        return all(self.otherwise > streak.seen + 2 for streak in self.streaks.values())


class OverpaymentDetector(Struct):
    # How often the dealer has overpaid anybody, by player and round.
    everyone: Frequency = field(default_factory=Frequency)
    players: dict[str, Suspicion] = {}

    def see(self, played: Played, allowance: Allowance) -> Iterator[Alert]:
        excesses = _excesses(played)
        overpaid = [player for player, excess in excesses.items() if excess > 0]
        self.everyone.add(len(overpaid), len(excesses))
        for player, suspicion in list(self.players.items()):
            excess = excesses.get(player)
            suspicion.otherwise += len(overpaid) - (player in overpaid) + ((excess or 0) < 0)
            if suspicion.is_scattered:
                del self.players[player]
            elif excess is not None:
                yield from self._weigh(played, player, excess)
        for player in overpaid:
            if player:
                self._suspect(played, player, allowance)

    def _suspect(self, played: Played, player: str, allowance: Allowance) -> None:
        """The first overpayment only says whom to follow, and so is no evidence itself."""
        streaks = self.players.setdefault(player, Suspicion({})).streaks
        stake = allowance.stake(played.day, usual_looks=4, tests=len(_WAGERS))
        for wager in _WAGERS:
            known = streaks.get(wager.name)
            if known is None or (known.evidence < stake and not known.has_rung):
                streak = streaks[wager.name] = Streak(stake, played.at, played.at, seen=1, trials=1)
                _note(streak, played, player)
        if len(self.players) > _MOST_PLAYERS:
            del self.players[min(self.players, key=self._evidence)]

    def _weigh(self, played: Played, player: str, excess: int) -> Iterator[Alert]:
        suspicion, seen = self.players[player], int(excess > 0)
        for wager in _WAGERS:
            gain = wager.gain(seen, 1)
            if wager.name in suspicion.streaks:
                streak = weigh(suspicion.streaks, wager.name, gain, -inf, played.at, seen, 1)
                if streak and seen:
                    _note(streak, played, player)
        ringing = [streak for streak in suspicion.streaks.values() if streak.rings]
        if seen and ringing:
            longest = max(ringing, key=lambda streak: streak.seen)
            if self._falls_on_one(longest, suspicion):
                suspicion.is_reported = True
                yield self._alert(played, player, longest)
        elif self._evidence(player) < _GIVES_UP_BELOW:
            del self.players[player]

    def _falls_on_one(self, streak: Streak, suspicion: Suspicion) -> bool:
        others = self.everyone.less(streak.tally)
        return streak.seen >= 2 * suspicion.otherwise and stands_out(
            streak.tally, others, presumed_rate=HONEST_RATE
        )

    def _evidence(self, player: str) -> float:
        return max((s.evidence for s in self.players[player].streaks.values()), default=-inf)

    def _alert(self, played: Played, player: str, streak: Streak) -> Alert:
        return Alert(
            kind="overpayments",
            table=streak.only_part(),
            dealer=played.setup.dealer,
            player=player,
            start=streak.start,
            end=streak.end,
            seen=streak.seen,
            trials=streak.trials,
            expected=round(self.everyone.less(streak.tally).rate * streak.trials),
            amounts=dict(streak.amounts),
            decimals=dict(streak.decimals),
        )

    def explains(self, played: Played) -> bool:
        """Whether a round's only error is an overpayment that an alert already covers."""
        mispaid = [(player, excess) for player, excess in _excesses(played).items() if excess]
        return bool(mispaid) and all(
            excess > 0 and player in self.players and self.players[player].is_reported
            for player, excess in mispaid
        )


def _excesses(played: Played) -> dict[str, int]:
    """For each player: 1 if overpaid in any currency, or else -1 if underpaid in any, or else 0.

    A round that was dealt wrong explains its own pay.
    """
    excesses: dict[str, int] = {}
    if played.sheet.findings and played.was_misdealt:
        return excesses
    is_exact = True
    for bet, excess in played.excesses():
        excesses[bet.player or ""] = 0
        is_exact = is_exact and not excess
    for (player, _), excess in () if is_exact else played.mispaid().items():
        if excess and excesses[player] <= 0:
            excesses[player] = 1 if excess > 0 else -1
    return excesses


def _note(streak: Streak, played: Played, player: str) -> None:
    streak.note(played.table, 1, 1)
    for (paid, unit), excess in played.mispaid().items():
        if paid == player and excess > 0:
            streak.add_money(unit.code, excess, unit.decimals)
