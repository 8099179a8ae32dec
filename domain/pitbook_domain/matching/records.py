"""What matching takes and gives.

A record's amounts are minor units at its `decimals`, where None stands for the currency's own.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Literal, get_args

from msgspec import Struct

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.money import Unit, unit_of

BetKind = Literal["unpaid", "underpaid", "overpaid", "paid_twice", "stake_missing", "stake_differs"]
RowKind = Literal[
    "duplicate",
    "unknown",
    "other_day",
    "undecided",
    "wrong_currency",
    "ambiguous",
    "already_booked",
    "rollback_unmatched",
]
KINDS: tuple[str, ...] = (*get_args(BetKind), *get_args(RowKind))
Side = Literal["stake", "win"]
Movement = Literal["stake", "win", "rollback", "other"]
# The `table` of a row that names none.
NO_TABLE = ""


class StatementRow(Struct, frozen=True, gc=False, omit_defaults=True):
    row: int
    table: str
    round: str
    # A stake is positive. A rollback that gives no amount has 0.
    amount: int
    currency: str
    box: int | None = None
    player: str | None = None
    reference: str | None = None
    decimals: int | None = None
    # None in a file that has no kinds, whose rows are all wins.
    kind: Movement | None = None
    failed: bool = False
    # The reference of the row that a rollback cancels.
    reverses: str | None = None
    brand: str | None = None

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)


class BookBet(Struct, frozen=True, array_like=True, gc=False):
    box: int
    player: str | None
    # What it is owed, less what the table paid.
    expected: int
    staked: int = 0
    owed: int = 0
    brand: str | None = None
    # Of a void bet: what the book takes as handed back, though it saw no payout.
    returned: int = 0


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A row that counts toward a bet. A rollback is one only if its own file lacks its target."""

    kind: Movement
    amount: int
    reference: str | None = None
    reverses: str | None = None
    # By a rollback in the same file.
    cancelled: bool = False
    # To be the same payment as one of the desk's.
    assumed: bool = False
    row: int = 0


class Claim(Struct, frozen=True, array_like=True, gc=False):
    """What a statement says of one bet, or of all one player's bets in a round."""

    table: str
    round: str
    currency: str
    bets: Sequence[BookBet]
    # Its wins, less their rollbacks.
    stated: int
    decimals: int | None = None
    # None where only `stated` was kept.
    entries: Sequence[Entry] | None = None

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)


class Payment(Struct, frozen=True, gc=False):
    """A payout made away from the table, in its bet's unit."""

    box: int
    player: str | None
    amount: int
    reference: str | None = None
    source: str | None = None
    reconciliation: str | None = None


class Told(Struct, frozen=True, gc=False):
    """What one statement says of a round. One that covers it may say nothing."""

    coverage: Coverage
    covers: bool
    claims: Sequence[Claim]


class Past(Struct, frozen=True, gc=False):
    """What is already known of a round's payments, as one source sees it."""

    desk: Sequence[Payment] = ()
    # Booked from this source, and from others.
    own: Sequence[Payment] = ()
    others: Sequence[Payment] = ()
    # The source's statements, oldest first.
    told: Sequence[Told] = ()
    # Of the references that are stated for the round, those that other sources have booked.
    taken: frozenset[str] = frozenset()


NO_PAST = Past()


class BookRound(Struct, frozen=True, gc=False):
    table: str
    round: str
    currency: str
    bets: Sequence[BookBet]
    decided: bool = True
    decimals: int | None = None
    # The same round again for each other currency, with the bets that are in it.
    others: Sequence["BookRound"] = ()
    # False where the dealer pays. Only the bets that a statement names are then its business.
    by_wallet: bool = True
    # Voided, or refunded while it was held.
    void: bool = False
    day: date = date.min
    at: datetime = datetime.min  # noqa: DTZ901
    # Whether the book shows a payout made away from the table.
    has_payments: bool = False
    # It is outside the statement's scope, and its rows count all the same.
    is_late: bool = False
    past: Past = NO_PAST

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)

    @property
    def all_bets(self) -> list[BookBet]:
        return [bet for part in (self, *self.others) for bet in part.bets]


class Break(Struct, frozen=True, gc=False):
    kind: BetKind | RowKind
    table: str
    round: str
    box: int | None
    player: str | None
    currency: str
    expected: int
    stated: int
    # At the scale of the break.
    rows: Sequence[StatementRow]
    decimals: int | None = None
    side: Side = "win"
    # Given where a payout or an amendment could square it: what booking would add to the bet.
    to_book: int | None = None

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)

    @property
    def difference(self) -> int:
        return self.stated - self.expected


class Total(Struct, frozen=True):
    currency: str
    expected: int
    stated: int
    decimals: int | None = None
    # None where the statement has no stakes.
    stakes_expected: int | None = None
    stakes_stated: int | None = None

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)

    @property
    def difference(self) -> int:
        return self.stated - self.expected


def standing_wins(claims: Iterable[Claim]) -> Iterator[Entry]:
    entries = (entry for claim in claims for entry in claim.entries or ())
    return (entry for entry in entries if entry.kind == "win" and not entry.cancelled)


def references_of_wins(claims: Iterable[Claim]) -> set[str]:
    return {entry.reference for entry in standing_wins(claims) if entry.reference}


def unusual_decimals(unit: Unit) -> int | None:
    """The `decimals` of a record in this unit."""
    return None if unit.decimals == DECIMALS.get(unit.code) else unit.decimals


def unit_at_scale(code: str, decimals: int | None) -> Unit:
    return unit_of(code) if decimals is None else Unit(code, decimals)
