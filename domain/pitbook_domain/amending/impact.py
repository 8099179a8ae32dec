"""Whom an amendment affects, and by how much."""

from msgspec import Struct, field

from pitbook_domain.round.reckoning import Reckoning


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


class Impact(Struct):
    total: Sums = field(default_factory=Sums)
    # Bets that name no player are under "", which is nobody's id.
    players: dict[str, Sums] = field(default_factory=dict)

    def add(self, before: Reckoning | None, after: Reckoning) -> Sums:
        """Count one round in, and give its own sums."""
        by_player: dict[str, Sums] = {}
        for bet in before.bets if before else ():
            by_player.setdefault(bet.player or "", Sums()).owed_before += bet.owed or 0
        for bet in after.bets:
            sums = by_player.setdefault(bet.player or "", Sums())
            sums.add(Sums(1, bet.staked, 0, bet.owed or 0, bet.paid, bet.due or 0))
        of_round = Sums()
        for player, sums in by_player.items():
            self.players.setdefault(player, Sums()).add(sums)
            of_round.add(sums)
        of_round.rounds = 1
        self.total.add(of_round)
        return of_round
