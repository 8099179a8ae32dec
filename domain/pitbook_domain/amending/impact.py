"""Whom an amendment affects, and by how much."""

from collections.abc import Iterable
from operator import itemgetter

from msgspec import Struct, field

from pitbook_domain.money import Unit
from pitbook_domain.round.reckoning import Bet, Reckoning
from pitbook_domain.round.units import bets_by_unit


class Sums(Struct, array_like=True):
    """In minor units. An undecided bet counts as owed nothing."""

    rounds: int = 0
    staked: int = 0
    owed_before: int = 0
    owed_after: int = 0
    paid: int = 0
    due: int = 0

    @property
    def difference(self) -> int:
        return self.owed_after - self.owed_before

    def add(self, other: "Sums") -> None:
        self.rounds += 1
        self.staked += other.staked
        self.owed_before += other.owed_before
        self.owed_after += other.owed_after
        self.paid += other.paid
        self.due += other.due


class Impact(Struct, omit_defaults=True):
    """Its own sums are of the bets in the table's currency. Its `total` counts every round."""

    total: Sums = field(default_factory=Sums)
    # Bets that name no player are under "", which is nobody's id.
    players: dict[str, Sums] = field(default_factory=dict)
    others: list[tuple[Unit, "Impact"]] = field(default_factory=list)

    def add(self, before: Reckoning | None, after: Reckoning) -> Sums:
        """Count one round in, and give its own sums in the table's currency."""
        table = after.setup.unit
        was, now = (bets_by_unit(side.bets if side else (), table) for side in (before, after))
        for unit in {*was, *now} - {table}:
            self._in(unit)._add(was.get(unit, ()), now.get(unit, ()))
        return self._add(was[table], now[table])

    def _in(self, unit: Unit) -> "Impact":
        if unit not in dict(self.others):
            self.others = sorted([*self.others, (unit, Impact())], key=itemgetter(0))
        return dict(self.others)[unit]

    def _add(self, before: Iterable[Bet], after: Iterable[Bet]) -> Sums:
        by_player: dict[str, Sums] = {}
        for bet in before:
            by_player.setdefault(bet.player or "", Sums()).owed_before += bet.owed or 0
        for bet in after:
            sums = by_player.setdefault(bet.player or "", Sums())
            sums.add(Sums(1, bet.staked, 0, bet.owed or 0, bet.paid, bet.due or 0))
        of_round = Sums()
        for player, sums in by_player.items():
            self.players.setdefault(player, Sums()).add(sums)
            of_round.add(sums)
        of_round.rounds = 1
        self.total.add(of_round)
        return of_round
