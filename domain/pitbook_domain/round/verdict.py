"""What the rules say of one round. It is stored in the log, so it is small and holds no words.

Amounts are in minor units of their bet's currency. A reason is a code, `why`, and its `values`:
see `wording`.
"""

from typing import Literal

from msgspec import Struct

from pitbook_domain.cards import Card
from pitbook_domain.events import Funding
from pitbook_domain.money import Unit

# Raised whenever the same events could come to another verdict.
JUDGE_VERSION = 2

Status = Literal["open", "settled", "held", "void"]
Outcome = Literal["blackjack", "win", "push", "lose", "bust", "surrender", "even_money"]
Value = int | str | None
Values = dict[str, Value]

# Faults of a feed, which count against no dealer.
FEED_FAULTS = ("round_reused", "out_of_order", "clock_skew")
# The reason on a stake of a later round that took the same id.
OTHER_ROUND = "other_round"
FINDING_CODES = (
    "mispaid",
    "dealer_drew_on_stand",
    "dealer_stood_early",
    "missed_peek",
    "card_to_closed_hand",
    "card_changed",
    "illegal_double",
    "illegal_split",
    "illegal_surrender",
    "illegal_insurance",
    "late_bet",
    "bet_outside_limits",
    "bet_not_offered",
    "late_void",
    "impossible_card",
    "incomplete",
    "stray_event",
    *FEED_FAULTS,
)


class Finding(Struct, array_like=True, gc=False):
    code: str
    event: str
    why: str
    values: Values

    @property
    def unit(self) -> Unit | None:
        """That of its amounts, where it is not the table's."""
        return unit_named(self.values)


def naming_unit(unit: Unit | None) -> Values:
    return {} if unit is None else {"currency": unit.code, "decimals": unit.decimals}


def unit_named(values: Values) -> Unit | None:
    code, decimals = values.get("currency"), values.get("decimals")
    return Unit(code, decimals) if isinstance(code, str) and isinstance(decimals, int) else None


class Line(Struct, array_like=True, omit_defaults=True, gc=False):
    """One part of a bet: a hand, insurance, a side bet, a returned stake or an adjustment."""

    kind: str
    hand: int | None
    staked: int
    # None while the round is undecided and, in a verdict, where the line cannot be audited.
    owed: int | None
    why: str
    values: Values | None = None

    @property
    def audited(self) -> bool:
        return self.why not in ("unaudited", "cashed_out")

    @property
    def free(self) -> int:
        """The free stake that it is about, which is no part of `staked`."""
        return int(self.values.get("free") or 0) if self.values else 0


class JudgedHand(Struct, array_like=True, gc=False):
    box: int
    hand: int
    cards: list[Card]
    outcome: Outcome | None


class JudgedBet(Struct, array_like=True, gc=False):
    """What the cards owe one player on one box. A box's first bet is its holder's."""

    box: int
    player: str | None
    lines: list[Line]


class Purse(Struct, array_like=True, frozen=True, gc=False):
    """Where a bettor's first stake came from."""

    # None where it is the table's. Every amount of the bet is in it.
    unit: Unit | None
    brand: str | None
    funding: Funding
    reference: str | None


class Stake(Struct, array_like=True, gc=False):
    """Chips that the event at `seq` put up or, if negative, took back before the first card."""

    seq: int
    box: int
    player: str | None
    amount: int


class Remedy(Struct, array_like=True, omit_defaults=True, gc=False):
    """What the amendment at `seq` orders, over and above the cards."""

    seq: int
    op: Literal["void", "refund", "adjust"]
    box: int = 0
    player: str | None = None
    amount: int = 0


class Reuse(Struct, array_like=True, gc=False):
    """Another round under the same id."""

    # The id of its first event, and the `seq` of the event that showed it to be another.
    first: str
    seen: int


class Verdict(Struct, omit_defaults=True, gc=False):
    status: Status
    dealer: list[Card]
    hands: list[JudgedHand]
    bets: list[JudgedBet]
    stakes: list[Stake]
    findings: list[Finding]
    # The `seq` of the event that ended the play.
    ended: int | None = None
    # Chips taken back after the first card, which count as paid.
    late_withdrawals: list[Stake] | None = None
    remedies: list[Remedy] | None = None
    # The status by the cards alone, where a remedy gave the round another.
    overruled: Status | None = None
    reuse: Reuse | None = None
    # One for each of `bets`, and one for each of `stakes`. Given only where some bet has one.
    purses: list[Purse | None] | None = None
    stake_units: list[Unit | None] | None = None
    # Given only where a card went to several boxes: once settled, the players' cards, each once.
    drawn: list[Card] | None = None

    @property
    def common(self) -> bool:
        return self.drawn is not None

    @property
    def units(self) -> dict[tuple[int, str | None], Unit]:
        """By box and player, for the bets that are not in the table's currency."""
        pairs = zip(self.bets, self.purses or (), strict=False)
        return {(bet.box, bet.player): purse.unit for bet, purse in pairs if purse and purse.unit}

    @property
    def status_of_play(self) -> Status:
        return self.overruled or self.status

    @property
    def is_decided(self) -> bool:
        return self.status in ("settled", "void")

    @property
    def hides_cards(self) -> bool:
        """Whether face-down cards are secret: also in a voided round that is still being played."""
        return self.status_of_play == "open"

    @property
    def lines(self) -> list[Line]:
        return [line for bet in self.bets for line in bet.lines]
