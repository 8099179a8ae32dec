"""Holds a statement, lets the book stream past it once, and gives the breaks and the claims."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter

from msgspec.structs import replace

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.matching.naming import Bets, Group, groups_of
from pitbook_domain.matching.records import (
    NO_TABLE,
    BetKind,
    BookBet,
    BookRound,
    Break,
    Claim,
    Entry,
    Payment,
    RowKind,
    Side,
    StatementRow,
    Total,
    unit_at_scale,
    unusual_decimals,
)
from pitbook_domain.matching.standing import Standing, payments_on, players_together
from pitbook_domain.matching.statement import Line, Statement, lines_of
from pitbook_domain.money import Money, sum_by_currency

_ROUNDS_LOOKED_UP_AT_ONCE = 2000
# The table and the currency of a row that gives neither.
_UNPLACED = NO_TABLE, "XXX"
ASSUMED_LISTED = 100

# Finds rounds outside the scope, by their table or `NO_TABLE`, and their ids.
LookUp = Callable[[str, list[str]], Iterable[BookRound]]
# Told of each side of a bet, or "rollback", on which the statement has the last word.
OnTakenUp = Callable[[str, BookRound, Group], None]
Found = Iterator[Break | Claim]


class Matching:
    def __init__(
        self,
        rows: Iterable[StatementRow],
        coverage: Coverage | None = None,
        on_taken_up: OnTakenUp | None = None,
    ) -> None:
        self.statement = Statement(rows)
        self.rows = self.statement.rows
        # The rows that are in no break, and were not passed over.
        self.matched = self.statement.idle_rollbacks
        # The first rows that are taken for a payout of the desk's, and how many there are.
        self.assumed: list[tuple[int, BookRound, Payment]] = []
        self.assumed_count = 0
        # The bets that it answers for, and whose wins cannot be checked until they are decided.
        self.unchecked = 0
        # Whether the claims have come to those of rounds outside the scope.
        self.is_late = False
        self._coverage, self._on_taken_up = coverage, on_taken_up
        self._expected: Counter[tuple[Side, str, int | None]] = Counter()
        self._stated: Counter[tuple[Side, str, int | None]] = Counter()

    def against(
        self, day: Iterable[BookRound], look_up: LookUp, shared: Container[str] = ()
    ) -> Iterator[Break | Claim]:
        """Each break, and each claim to book. `shared` has the ids of rounds at several tables."""
        waiting = self.statement.waiting
        tableless = waiting.get(NO_TABLE, {})
        for book in day:
            rows = waiting.get(book.table, {}).pop(book.round, [])
            if tableless and book.round not in shared:
                rows += tableless.pop(book.round, ())
            yield from self._match_round(book, rows)
        yield from (self._row_break("duplicate", row) for row in self.statement.duplicates)
        self.is_late = True
        # Rows with no table come first, since a round's other rows must go with them.
        for table, left in sorted(waiting.items(), key=lambda each: each[0] != NO_TABLE):
            rounds = iter(left)
            while batch := list(islice(rounds, _ROUNDS_LOOKED_UP_AT_ONCE)):
                elsewhere: dict[str, list[BookRound]] = {}
                for book in look_up(table, batch):
                    elsewhere.setdefault(book.round, []).append(book)
                for name in batch:
                    is_shared = table == NO_TABLE and name in shared
                    yield from self._match_elsewhere(left[name], elsewhere.get(name, []), is_shared)

    @property
    def totals(self) -> list[Total]:
        """By currency, at its widest scale. They are whole once `against` has run to its end."""
        scales = {key[1:] for key in (*self._expected, *self._stated)}
        has_stakes = self.statement.has_stakes or any(key[0] == "stake" for key in self._stated)

        def sums(counter: Counter[tuple[Side, str, int | None]], side: Side) -> dict[str, Money]:
            return sum_by_currency(Money(counter[side, *s], unit_at_scale(*s)) for s in scales)

        expected, stated = sums(self._expected, "win"), sums(self._stated, "win")
        stakes = sums(self._expected, "stake"), sums(self._stated, "stake")
        return [
            Total(
                code,
                money.minor,
                stated[code].minor,
                unusual_decimals(money.unit),
                *(each[code].minor if has_stakes else None for each in stakes),
            )
            for code, money in sorted(expected.items())
        ]

    def _match_elsewhere(
        self, rows: list[StatementRow], rounds: list[BookRound], is_shared: bool
    ) -> Found:
        late = [book for book in rounds if book.is_late]
        if len(late) == 1 and not is_shared:
            (book,) = late
            if rows[0].table == NO_TABLE:
                rows = rows + self.statement.waiting.get(book.table, {}).pop(book.round, [])
            yield from self._match_round(book, rows)
            return
        bets = Bets([bet for book in rounds for bet in book.all_bets])
        for line in lines_of(rows):
            kind: RowKind = "other_day" if bets.fitting(line[0]) else "unknown"
            yield from self._stray("ambiguous" if late or is_shared else kind, line)

    def _match_round(self, book: BookRound, rows: list[StatementRow]) -> Found:
        if not (rows or book.by_wallet or book.past.own):
            return
        lines = lines_of(rows)
        for part, its_lines in _by_currency(book, lines) if book.others else [(book, lines)]:
            yield from self._match_part(part, its_lines)

    def _match_part(self, book: BookRound, lines: list[Line]) -> Found:
        """The bets of a round that are in one currency."""
        bets = Bets(book.bets)
        scale = None if book.decimals == DECIMALS.get(book.currency) else book.decimals
        counted: dict[BookBet, list[Line]] = {}
        together = players_together(book)
        if book.decided:
            # Its currency has a total, even if nothing is expected in it.
            self._expected["win", book.currency, book.decimals] += 0
        for given, rollback in lines:
            row = given
            if row.decimals != scale or row.currency != book.currency:
                row = _in_unit(row, book)
            fitting = bets.fitting(row)
            if fault := _fault_of(row, rollback, fitting, book, scale):
                yield from self._stray(fault, (_at_table(row, book), rollback))
                continue
            if len(fitting) > 1:
                together.add(fitting[0].player)
            counted.setdefault(fitting[0], []).append((row, rollback))
        for group in groups_of(book.bets, together):
            own = [line for bet in group for line in counted.get(bet, ())]
            if own or not book.is_late:
                yield from self._match_group(book, group, own)

    def _match_group(self, book: BookRound, group: Group, lines: list[Line]) -> Found:
        entries = [_entry_of(*line) for line in lines]
        standing = Standing(book, group, (self._coverage, not book.is_late, entries))
        for place, payment in standing.assumed.items():
            entries[place] = replace(entries[place], assumed=True)
            self.assumed_count += 1
            if len(self.assumed) < ASSUMED_LISTED:
                self.assumed.append((entries[place].row, book, payment))
        if entries:
            yield Claim(
                book.table, book.round, book.currency, group, standing.own_wins, book.decimals,
                entries,
            )  # fmt: skip
        for place in standing.unmatched:
            yield self._row_break("rollback_unmatched", _at_table(lines[place][0], book))
        by_side: dict[str, list[Line]] = {"stake": [], "win": []}
        for place, line in enumerate(lines):
            if place not in standing.unmatched:
                by_side[standing.side_of_rollback.get(place) or entries[place].kind].append(line)
        if standing.takes_up_rollback and self._on_taken_up:
            self._on_taken_up("rollback", book, group)
        is_ours = not book.is_late and bool(book.by_wallet or lines or standing.booked)
        if by_side["stake"] or (is_ours and self.statement.has_stakes):
            yield from self._check("stake", book, group, standing, by_side["stake"])
        if not book.decided:
            self.unchecked += len(group) * is_ours
            yield from self._undecided(book, by_side["win"])
        elif by_side["win"] or is_ours or (book.void and lines):
            yield from self._check("win", book, group, standing, by_side["win"])

    def _undecided(self, book: BookRound, wins: list[Line]) -> Found:
        """A rollback among them has found its row in another statement."""
        for row, rollback in wins:
            if row.kind == "rollback":
                self.matched += 1
            else:
                yield from self._stray("undecided", (_at_table(row, book), rollback))

    def _check(
        self, side: Side, book: BookRound, group: Group, standing: Standing, lines: list[Line]
    ) -> Found:
        """A statement is expected to state what its source's other statements leave."""
        if side == "stake":
            stated = standing.own_stakes
            expected = _stakes_expected(book, standing) - standing.stakes + stated
        else:
            stated = standing.own_wins
            expected = standing.wins_expected - standing.wins + stated
        key = side, book.currency, book.decimals
        self._expected[key] += expected
        self._stated[key] += stated
        if self._on_taken_up and (lines or (book.void and standing.paid_back)):
            self._on_taken_up(side, book, group)
        if stated == expected:
            self.matched += _rows_in(lines)
            return
        is_due = side == "win" and not standing.is_square
        yield Break(
            _kind_of(side, standing, stated > expected),
            book.table,
            book.round,
            group[0].box if len(group) == 1 else None,
            group[0].player,
            book.currency,
            expected,
            stated,
            sorted(_rows_shown(lines, book), key=attrgetter("row")),
            book.decimals,
            side,
            standing.to_have_booked - standing.booked if is_due else None,
        )

    def _stray(self, kind: RowKind, line: Line) -> Iterator[Break]:
        """A row that counts toward no bet. If it was rolled back, nothing is left to explain."""
        row, rollback = line
        if rollback is not None:
            self.matched += 2
        else:
            yield self._row_break("rollback_unmatched" if row.kind == "rollback" else kind, row)

    def _row_break(self, kind: RowKind, row: StatementRow) -> Break:
        side: Side = "stake" if row.kind == "stake" else "win"
        stated = -abs(row.amount) if row.kind == "rollback" else row.amount
        self._stated[side, row.currency, row.decimals] += stated
        return Break(
            kind, row.table, row.round, row.box, row.player, row.currency, 0, stated, [row],
            row.decimals, side,
        )  # fmt: skip


def _entry_of(row: StatementRow, rollback: StatementRow | None) -> Entry:
    is_cancelled = rollback is not None
    kind = row.kind or "win"
    return Entry(kind, row.amount, row.reference, row.reverses, is_cancelled, False, row.row)


def _stakes_expected(book: BookRound, standing: Standing) -> int:
    """A wallet may leave out a void bet whole, if nothing is due on it."""
    if book.void and not (standing.has_stake or standing.has_win or standing.left):
        return 0
    return standing.staked - standing.paid_back


def _kind_of(side: Side, standing: Standing, is_more: bool) -> BetKind:
    if side == "stake":
        return "stake_differs" if standing.has_stake else "stake_missing"
    if not is_more:
        return "underpaid" if standing.has_win else "unpaid"
    was_paid = standing.owed > 0 and standing.left + standing.same + standing.returned <= 0
    return "paid_twice" if was_paid and standing.own_wins > 0 else "overpaid"


def _rows_in(lines: list[Line]) -> int:
    return sum(1 if rollback is None else 2 for _, rollback in lines)


def _rows_shown(lines: list[Line], book: BookRound) -> Iterator[StatementRow]:
    for row, rollback in lines:
        yield _at_table(row, book)
        if rollback is not None:
            yield replace(rollback, table=book.table, amount=row.amount, decimals=row.decimals)


def _at_table(row: StatementRow, book: BookRound) -> StatementRow:
    return replace(row, table=book.table) if row.table == NO_TABLE else row


def _in_unit(row: StatementRow, book: BookRound) -> StatementRow:
    """A row at its bet's scale, if it fits. Its table may have been unknown when it was read."""
    unit = book.unit
    takes_any = row.kind == "rollback" and not row.amount
    if row.currency == unit.code or takes_any or (row.table, row.currency) == _UNPLACED:
        with suppress(ValueError):
            amount = Money(row.amount, row.unit).at(unit.decimals).minor
            return replace(row, amount=amount, currency=unit.code, decimals=unusual_decimals(unit))
    return row


def _by_currency(book: BookRound, lines: list[Line]) -> Iterable[tuple[BookRound, list[Line]]]:
    """A row goes with the bets that it names in its own currency or, failing those, in another."""
    parts = [part for part in (book, *book.others) if part.bets] or [book]
    named = [Bets(part.bets) for part in parts]
    shared_out: list[list[Line]] = [[] for _ in parts]
    for row, rollback in lines:
        fitting = [place for place, bets in enumerate(named) if bets.fitting(row)] or [0]
        own = (place for place in fitting if parts[place].currency == row.currency)
        # With bets in several currencies to choose from, it must not take the first one's.
        placed = _at_table(row, book) if len(fitting) > 1 else row
        shared_out[next(own, fitting[0])].append((placed, rollback))
    return zip(parts, shared_out, strict=True)


def _fault_of(
    row: StatementRow,
    rollback: StatementRow | None,
    fitting: Sequence[BookBet],
    book: BookRound,
    scale: int | None,
) -> RowKind | None:
    is_win = row.kind in (None, "win")
    if not fitting:
        return "unknown"
    # A win that was booked before its round was put on hold is still claimed, and so stays paid.
    if is_win and not book.decided and not payments_on(tuple(fitting), book.past.own):
        return "undecided"
    if row.currency != book.currency or row.decimals != scale:
        return "wrong_currency"
    # Two bets without a player may well be two people's.
    player = fitting[0].player
    if len(fitting) > 1 and (player is None or any(bet.player != player for bet in fitting)):
        return "ambiguous"
    if is_win and rollback is None and row.reference in book.past.taken:
        return "already_booked"
    return None
