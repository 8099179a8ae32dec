"""What a simulated table is like: its rules, its people, their errors and any planted fault."""

from dataclasses import dataclass, field, fields
from datetime import date, datetime
from random import Random
from typing import Any, NamedTuple

from pitbook_domain.events import Payouts
from pitbook_domain.money import Unit, unit_of

WireEvent = dict[str, Any]


def happens(random: Random, rate: float) -> bool:
    """A rate of 0 draws no number, so a new habit changes the play of no seed that lacks it."""
    return rate > 0 and random.random() < rate


@dataclass(frozen=True, kw_only=True)
class ErrorRates:
    """How often a dealer makes each error, per round. A round has at most one."""

    underpaid: float = 0.002
    overpaid: float = 0.001
    drew_on_stand: float = 0.001
    card_to_closed_hand: float = 0.0005
    stood_early: float = 0.0002
    misdeal: float = 0.001

    def by_kind(self) -> dict[str, float]:
        return {kind.name: getattr(self, kind.name) for kind in fields(self)}

    def times(self, factor: float) -> "ErrorRates":
        return ErrorRates(**{kind: rate * factor for kind, rate in self.by_kind().items()})


USUAL_ERRORS = ErrorRates()
NO_ERRORS = USUAL_ERRORS.times(0)


@dataclass(frozen=True, kw_only=True)
class Habits:
    """How often patrons do each thing that basic strategy does not decide, given the chance."""

    bet_behind: float = 0.08
    follow: float = 0.85
    side_bet: float = 0.1
    insure: float = 0.15
    vary_stake: float = 0.25
    sit_out: float = 0.1
    leave: float = 0.012
    # At each decision.
    cash_out: float = 0
    time_out: float = 0
    # For each main stake.
    bonus: float = 0
    free_bet: float = 0


USUAL_HABITS = Habits()
ONLINE_HABITS = Habits(side_bet=0.3, cash_out=0.02, time_out=0.03, bonus=0.04, free_bet=0.01)
# One flat stake on each box and nothing else: the play that a house edge describes.
BY_THE_BOOK = Habits(bet_behind=0, side_bet=0, insure=0, vary_stake=0, sit_out=0, leave=0)


@dataclass(frozen=True, kw_only=True)
class Faults:
    """What goes wrong at a table from its round `from_round` on."""

    from_round: int = 1
    # "K" is every king and "KS" one king of spades. They take effect at the next shuffle.
    missing: tuple[str, ...] = ()
    # Each is one more copy of a card.
    extra: tuple[str, ...] = ()
    # House rules that the dealers follow in place of the table's: {"blackjack_pays": "6:5"}.
    dealt_as: dict[str, Any] = field(default_factory=dict)
    # The share of their rounds in which the table's first dealer overpays its first player.
    favouritism: float = 0
    # How many times the usual rate of errors the table's first dealer makes.
    carelessness: float = 1
    # What each closing count lacks, in stakes of the table's minimum.
    short_count: int = 0


NO_FAULTS = Faults()


@dataclass(frozen=True, kw_only=True)
class TablePlan:
    name: str
    # Tells this table's dealers, players and slips from those of the others.
    number: int = 1
    # As in a `table_opened`: a preset's name or an object of house rules.
    rules: str | dict[str, Any] = "classic"
    currency: str = "EUR"
    decimals: int | None = None
    payouts: Payouts = "reported"
    boxes: int = 3
    errors: ErrorRates = USUAL_ERRORS
    habits: Habits = USUAL_HABITS
    faults: Faults = NO_FAULTS
    # The share of the shoe dealt before the cut card. At 0 it is shuffled every round.
    penetration: float = 0.75
    round_seconds: int = 60
    # What the table's feed reports.
    suits: bool = True
    shuffles: bool = True
    # Where patrons cash their chips as they leave.
    cage: str | None = None
    # One patron in three stakes in one of these, and not in the table's currency.
    other_currencies: tuple[str, ...] = ()
    # The sites that patrons come through. With any, each stake has its wallet's reference.
    brands: tuple[str, ...] = ()
    # The share of boxes that are other operators', whose stakes the feed does not show.
    shared: float = 0
    # Whether every box takes the same cards. By default they do under the preset `common-hand`.
    common_hand: bool | None = None

    @property
    def deals_in_common(self) -> bool:
        preset = self.rules if isinstance(self.rules, str) else self.rules.get("preset")
        return preset == "common-hand" if self.common_hand is None else self.common_hand

    @property
    def unit(self) -> Unit:
        return unit_of(self.currency, self.decimals)


class Sitting(NamedTuple):
    """One gaming day's play at a table."""

    day: date
    opens: datetime
    rounds: int
    # False leaves the table open and uncounted, as it is in the middle of a day.
    closes: bool = True


class Bet(NamedTuple):
    """A bet as the simulator itself works it out, in minor units of its own currency."""

    box: int
    player: str
    staked: int
    # None where the dealer stopped too early for the rules to decide.
    owed: int | None
    paid: int


class DealtRound(NamedTuple):
    """The truth about a round, to hold the book's verdict against."""

    table: str
    round: str
    dealer: str
    bets: list[Bet]
    # One of the names in `ErrorRates`, or "favour", if the dealer made that error.
    error: str | None
