"""What was staked, summed so that the win that the odds expect, and its spread, follow from it."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from statistics import NormalDist

from msgspec import Struct, field

from pitbook_domain.errors import Message
from pitbook_domain.money import Money, Unit, unit_of
from pitbook_domain.odds.edge import Odds
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.verdict import Line

BAND_CONFIDENCE = 0.99
BAND_DEVIATIONS = NormalDist().inv_cdf((1 + BAND_CONFIDENCE) / 2)
_PLAYED_SIDE_BETS = ("side_won", "side_lost", "unaudited")
_RETURNED = ("double_ignored", "split_ignored")


class Stakes(Struct, array_like=True):
    """The first stakes of one kind of bet. Bettors on a box win and lose as one."""

    total: int = 0
    squared_by_box: int = 0
    squared_by_round: int = 0


class Wagers(Struct, array_like=True):
    """Decided rounds under one set of rules."""

    rounds: int = 0
    staked: int = 0
    owed: int = 0
    stakes: dict[str, Stakes] = field(default_factory=dict)
    # What the house won, or mostly lost, on free bets.
    free_bets: int = 0
    # What refunds and adjustments took from the win, as a part of it.
    remedies: int = 0

    def add(self, bets: Iterable[Bet], *, common: bool = False) -> None:
        """One more round. A void one owes its stakes back, and is expected to win nothing.

        Boxes that took `common` cards count as one box.
        """
        self.rounds += 1
        boxes: dict[str, Counter[int]] = {}
        for bet in bets:
            self.staked += bet.staked
            self.owed += bet.owed or 0
            for line in bet.lines:
                if line.kind == "adjustment":
                    self.remedies -= line.owed or 0
                elif (bet.funding == "free") if line.kind == "main" else line.free:
                    self.free_bets += line.staked - (line.owed or 0)
                elif stake := _first_stake(line):
                    boxes.setdefault(line.kind, Counter())[0 if common else bet.box] += stake
        for kind, by_box in boxes.items():
            stakes, total = self.stakes.setdefault(kind, Stakes()), by_box.total()
            stakes.total += total
            stakes.squared_by_box += sum(stake * stake for stake in by_box.values())
            stakes.squared_by_round += total * total


class Expectation(Struct):
    """Actual against theoretical win. Only the estimates are fractions of a minor unit."""

    rounds: int = 0
    staked: int = 0
    win: int = 0
    mean: float = 0.0
    variance: float = 0.0
    # The scale of its minor units, where that is known.
    decimals: int | None = None
    # The part of `win` that free bets made. It has no theory, so it moves the band instead.
    free_bets: int = 0
    # Stakes on side bets that have no odds.
    without_odds: int = 0
    # Parts of `win` that no cards decided: remedies, and what counts gave untracked tables.
    remedies: int = 0
    counted: int = 0

    def __add__(self, other: "Expectation") -> "Expectation":
        """At the wider of the two scales."""
        decimals = max((d for d in (self.decimals, other.decimals) if d is not None), default=None)
        mine, theirs = self.at(decimals), other.at(decimals)
        return Expectation(
            mine.rounds + theirs.rounds,
            mine.staked + theirs.staked,
            mine.win + theirs.win,
            mine.mean + theirs.mean,
            mine.variance + theirs.variance,
            decimals,
            mine.free_bets + theirs.free_bets,
            mine.without_odds + theirs.without_odds,
            mine.remedies + theirs.remedies,
            mine.counted + theirs.counted,
        )

    def at(self, decimals: int | None) -> "Expectation":
        """The same figures at a scale that is no narrower."""
        factor = (
            1 if self.decimals is None or decimals is None else 10 ** (decimals - self.decimals)
        )
        staked, win, mean = self.staked * factor, self.win * factor, self.mean * factor
        parts = self.free_bets, self.without_odds, self.remedies, self.counted
        apart = (part * factor for part in parts)
        variance = self.variance * factor**2
        return Expectation(self.rounds, staked, win, mean, variance, decimals, *apart)

    def unit(self, currency: str) -> Unit:
        return unit_of(currency) if self.decimals is None else Unit(currency, self.decimals)

    @property
    def theoretical_win(self) -> int:
        return round(self.mean)

    @property
    def win_without_theory(self) -> int:
        return self.free_bets + self.remedies + self.counted

    @property
    def band(self) -> tuple[int, int]:
        """The lowest and highest win that chance allows."""
        reach = BAND_DEVIATIONS * sqrt(self.variance)
        moved = self.win_without_theory
        return round(self.mean - reach) + moved, round(self.mean + reach) + moved

    @property
    def deviations(self) -> float | None:
        """How far the win is from the theoretical, in standard deviations."""
        gap = self.win - self.win_without_theory - self.mean
        return gap / sqrt(self.variance) if self.variance else None

    @property
    def is_within_chance(self) -> bool:
        return abs(self.deviations or 0) <= BAND_DEVIATIONS

    def not_modelled(self, currency: str) -> list[Message]:
        """What the theoretical win leaves out, and why."""
        unit, left_out = self.unit(currency), []
        if self.without_odds:
            why = Message(
                "Side bets of {amount} {currency} have no theoretical win, since their table lists "
                "no lines or pays for them. What they won is in the actual win.",
                amount=Money(self.without_odds, unit).decimal,
                currency=currency,
            )
            left_out.append(why)
        if self.free_bets:
            why = Message(
                "Free bets have no theoretical win, since the analysis assumes that a player has a "
                "stake to lose. The band is moved by their part of the win, {amount} {currency}.",
                amount=Money(self.free_bets, unit).decimal,
                currency=currency,
            )
            left_out.append(why)
        return left_out

    def not_by_cards(self, currency: str) -> list[Message]:
        """The parts of the win that are set against no theory, since no round's cards made them."""
        unit, said = self.unit(currency), []
        if self.counted:
            why = Message(
                "Untracked tables make {amount:,} {currency} of the win. It comes from their "
                "counts, with no stakes to give it a theory, so the band is moved by it.",
                amount=Money(self.counted, unit).decimal,
                currency=currency,
            )
            said.append(why)
        if self.remedies:
            why = Message(
                "Refunds and adjustments make {amount:,} {currency} of the win. They are no "
                "dealer’s doing and no matter of chance, so the band is moved by them.",
                amount=Money(self.remedies, unit).decimal,
                currency=currency,
            )
            said.append(why)
        return said


def expectation_of(wagers: Wagers, odds: Odds) -> Expectation:
    found = Expectation(wagers.rounds, wagers.staked, wagers.staked - wagers.owed)
    found.free_bets, found.remedies = wagers.free_bets, wagers.remedies
    for kind, stakes in sorted(wagers.stakes.items()):
        if kind == "main":
            shared = stakes.squared_by_round - stakes.squared_by_box
            found.mean += odds.house_edge * stakes.total
            found.variance += odds.deviation**2 * stakes.squared_by_box + odds.covariance * shared
        elif side := odds.side_bets.get(kind):
            found.mean += side.house_edge * stakes.total
            squared = stakes.squared_by_round if kind in odds.on_dealer else stakes.squared_by_box
            found.variance += side.deviation**2 * squared
        else:
            found.without_odds += stakes.total
    return found


def _first_stake(line: Line) -> int:
    """The edge is a part of the first stake, so doubles, splits and returned stakes add nothing."""
    if line.kind != "main":
        return line.staked if line.why in _PLAYED_SIDE_BETS else 0
    if line.hand != 1 or line.why == "void" or line.why in _RETURNED:
        return 0
    return int((line.values or {}).get("first_stake") or line.staked)
