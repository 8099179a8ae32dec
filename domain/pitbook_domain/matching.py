"""Matches a statement against the book. Every cent of the difference ends up in one break.

A record's amounts are minor units at its `decimals`, where None stands for the currency's own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.money import Money, Unit, sum_by_currency, unit_of

BetKind = Literal["unpaid", "underpaid", "overpaid"]
RowKind = Literal["duplicate", "unknown", "other_day", "undecided", "wrong_currency", "ambiguous"]
KINDS: tuple[str, ...] = (*get_args(BetKind), *get_args(RowKind))

_ROUNDS_LOOKED_UP_AT_ONCE = 2000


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


class BookRound(Struct, frozen=True, gc=False):
    table: str
    round: str
    currency: str
    bets: Sequence[BookBet]
    decided: bool = True
    decimals: int | None = None
    # The same round again for each other currency, with the bets that are in it.
    others: Sequence["BookRound"] = ()

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)

    @property
    def all_bets(self) -> list[BookBet]:
        return [bet for part in (self, *self.others) for bet in part.bets]


class Claim(Struct, frozen=True, array_like=True, gc=False):
    """What a statement says was paid on one bet, or on all one player's bets in a round."""

    table: str
    round: str
    currency: str
    bets: Sequence[BookBet]
    stated: int
    decimals: int | None = None

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)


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

    @property
    def unit(self) -> Unit:
        return unit_at_scale(self.currency, self.decimals)

    @property
    def difference(self) -> int:
        return self.stated - self.expected


# Table, round, box and player, as a row gives them.
BetsNamed = tuple[str, str, int | None, str | None]
LookUp = Callable[[str, list[str]], Iterable[BookRound]]


class Matching:
    """Holds the statement, and lets the book stream past it once."""

    def __init__(self, rows: Iterable[StatementRow]) -> None:
        self.rows = 0
        # The rows that count toward a bet with no break.
        self.matched = 0
        self._expected: Counter[tuple[str, int | None]] = Counter()
        self._stated: Counter[tuple[str, int | None]] = Counter()
        self._duplicates: list[StatementRow] = []
        self._waiting: dict[str, dict[str, list[StatementRow]]] = {}
        references: set[str] = set()
        for row in rows:
            self.rows += 1
            self._stated[row.currency, row.decimals] += row.amount
            if row.reference in references:
                self._duplicates.append(row)
                continue
            if row.reference is not None:
                references.add(row.reference)
            self._waiting.setdefault(row.table, {}).setdefault(row.round, []).append(row)

    def against(self, day: Iterable[BookRound], look_up: LookUp) -> Iterator[Break | Claim]:
        """Each break, and each claim to book. `look_up` finds a table's rounds of other days."""
        for book_round in day:
            rows = self._waiting.get(book_round.table, {}).pop(book_round.round, [])
            if book_round.others:
                for part, its_rows in _by_currency(book_round, rows):
                    yield from self._match_round(part, its_rows)
            else:
                yield from self._match_round(book_round, rows)
        yield from (_row_break("duplicate", row) for row in self._duplicates)
        for table, waiting in self._waiting.items():
            rounds = iter(waiting)
            while batch := list(islice(rounds, _ROUNDS_LOOKED_UP_AT_ONCE)):
                elsewhere = {found.round: _Bets(found.all_bets) for found in look_up(table, batch)}
                for row in (row for name in batch for row in waiting[name]):
                    known = row.round in elsewhere and elsewhere[row.round].fitting(row)
                    yield _row_break("other_day" if known else "unknown", row)

    @property
    def totals(self) -> list[Total]:
        """By currency, at its widest scale. They are whole once `against` has run to its end."""
        scales = {*self._expected, *self._stated}
        expected, stated = (
            sum_by_currency(Money(side[scale], unit_at_scale(*scale)) for scale in scales)
            for side in (self._expected, self._stated)
        )
        return [
            Total(code, money.minor, stated[code].minor, unusual_decimals(money.unit))
            for code, money in sorted(expected.items())
        ]

    def _match_round(self, book: BookRound, rows: list[StatementRow]) -> Iterator[Break | Claim]:
        bets = _Bets(book.bets)
        counted: list[tuple[StatementRow, Sequence[BookBet]]] = []
        scale = None if book.decimals == DECIMALS.get(book.currency) else book.decimals
        for given in rows:
            row = given if given.decimals == scale else _rescaled(given, book.unit)
            fitting = bets.fitting(row)
            if fault := _fault_of(row, fitting, book, scale):
                yield _row_break(fault, row)
            else:
                counted.append((row, fitting))
        if not book.decided:
            return
        self._expected[book.currency, book.decimals] += sum(bet.expected for bet in book.bets)
        for group, its_rows in _grouped(book.bets, counted):
            stated = sum(row.amount for row in its_rows)
            if its_rows:
                yield Claim(book.table, book.round, book.currency, group, stated, book.decimals)
            if stated == sum(bet.expected for bet in group):
                self.matched += len(its_rows)
            else:
                yield _bet_break(book, group, its_rows, stated)


def still_to_book(claim: Claim, booked: Mapping[int, int]) -> dict[int, int]:
    """The payouts, by box, that bring what is `booked` on the claim's boxes to what it states.

    Over several boxes, each is first brought to what it expects. The first box takes the rest.
    """
    rest = claim.stated - sum(booked.get(bet.box, 0) for bet in claim.bets)
    payouts = dict.fromkeys((bet.box for bet in claim.bets), 0)
    for bet in claim.bets:
        room = bet.expected - booked.get(bet.box, 0)
        if room * rest > 0:
            payouts[bet.box] = min(room, rest, key=abs)
            rest -= payouts[bet.box]
    # A repayment comes out of boxes that were paid, before it can put one below zero.
    for bet in reversed(claim.bets):
        taken = min(max(booked.get(bet.box, 0) + payouts[bet.box], 0), max(-rest, 0))
        payouts[bet.box] -= taken
        rest += taken
    payouts[claim.bets[0].box] += rest
    return {box: amount for box, amount in payouts.items() if amount}


def other_currencies(rounds: Iterable[BookRound]) -> dict[BetsNamed, tuple[str, ...]]:
    """For each way to name bets that are not all in their table's currency: their currencies."""
    found: dict[BetsNamed, tuple[str, ...]] = {}
    for book in rounds:
        codes: dict[tuple[int | None, str | None], set[str]] = {}
        for part in (book, *book.others):
            for name in (name for bet in part.bets for name in _names_of(bet)):
                codes.setdefault(name, set()).add(part.currency)
        for name, used in codes.items():
            if used != {book.currency}:
                found[book.table, book.round, *name] = tuple(sorted(used))
    return found


def unusual_decimals(unit: Unit) -> int | None:
    """The `decimals` of a record in this unit."""
    return None if unit.decimals == DECIMALS.get(unit.code) else unit.decimals


def unit_at_scale(code: str, decimals: int | None) -> Unit:
    return unit_of(code) if decimals is None else Unit(code, decimals)


def _rescaled(row: StatementRow, unit: Unit) -> StatementRow:
    """A row at its table's scale, if it fits. The table may have opened since the row was read."""
    if row.currency == unit.code:
        with suppress(ValueError):
            amount = Money(row.amount, row.unit).at(unit.decimals).minor
            return replace(row, amount=amount, decimals=unusual_decimals(unit))
    return row


def _names_of(bet: BookBet) -> set[tuple[int | None, str | None]]:
    return {(bet.box, bet.player), (bet.box, None), (None, bet.player), (None, None)}


class _Bets:
    """A round's bets under each way in which a row may name them."""

    def __init__(self, bets: Sequence[BookBet]) -> None:
        self._named: dict[tuple[int | None, str | None], list[BookBet]] = {}
        for bet in bets:
            for name in _names_of(bet):
                self._named.setdefault(name, []).append(bet)

    def fitting(self, row: StatementRow) -> Sequence[BookBet]:
        return self._named.get((row.box, row.player), ())


def _by_currency(
    book: BookRound, rows: list[StatementRow]
) -> Iterable[tuple[BookRound, list[StatementRow]]]:
    """A row goes with the bets that it names in its own currency or, failing those, in another."""
    parts = [part for part in (book, *book.others) if part.bets]
    named = [_Bets(part.bets) for part in parts]
    shared_out: list[list[StatementRow]] = [[] for _ in parts]
    for row in rows:
        fitting = [place for place, bets in enumerate(named) if bets.fitting(row)] or [0]
        own = (place for place in fitting if parts[place].currency == row.currency)
        shared_out[next(own, fitting[0])].append(row)
    return zip(parts, shared_out, strict=True)


def _fault_of(
    row: StatementRow, fitting: Sequence[BookBet], book: BookRound, scale: int | None
) -> RowKind | None:
    if not fitting:
        return "unknown"
    if not book.decided:
        return "undecided"
    if row.currency != book.currency or row.decimals != scale:
        return "wrong_currency"
    # Two bets without a player may well be two people's.
    player = fitting[0].player
    if len(fitting) > 1 and (player is None or any(bet.player != player for bet in fitting)):
        return "ambiguous"
    return None


def _grouped(
    bets: Sequence[BookBet], counted: list[tuple[StatementRow, Sequence[BookBet]]]
) -> Iterable[tuple[Sequence[BookBet], list[StatementRow]]]:
    """Each bet with its rows. Where one row covers several boxes, they stand or fall together."""
    together = {fitting[0].player: fitting for _, fitting in counted if len(fitting) > 1}
    groups: dict[BookBet, tuple[Sequence[BookBet], list[StatementRow]]] = {}
    for bet in bets:
        group = together.get(bet.player, (bet,))
        groups[bet] = groups.get(group[0]) or (group, [])
    for row, fitting in counted:
        groups[fitting[0]][1].append(row)
    return [group for bet, group in groups.items() if bet == group[0][0]]


def _bet_break(
    book: BookRound, bets: Sequence[BookBet], rows: list[StatementRow], stated: int
) -> Break:
    expected = sum(bet.expected for bet in bets)
    kind: BetKind = "overpaid" if stated > expected else "underpaid" if rows else "unpaid"
    box = bets[0].box if len(bets) == 1 else None
    player = bets[0].player
    return Break(
        kind,
        book.table,
        book.round,
        box,
        player,
        book.currency,
        expected,
        stated,
        rows,
        book.decimals,
    )


def _row_break(kind: RowKind, row: StatementRow) -> Break:
    return Break(
        kind,
        row.table,
        row.round,
        row.box,
        row.player,
        row.currency,
        0,
        row.amount,
        [row],
        row.decimals,
    )
