"""A statement by itself, before the book is looked at: its rows by round, and what cancels."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec.structs import replace

from pitbook_domain.matching.records import NO_TABLE, StatementRow, unit_at_scale
from pitbook_domain.matching.rollbacks import Candidate, pair_rollbacks
from pitbook_domain.money import MAX_DECIMALS, Money, sum_by_currency

Why = Literal["failed", "other"]
# A row, with the rollback in the same file that cancels it.
Line = tuple[StatementRow, StatementRow | None]


class Statement:
    def __init__(self, rows: Iterable[StatementRow]) -> None:
        self.rows = 0
        self.has_stakes = False
        self.duplicates: list[StatementRow] = []
        # Rollbacks of rows that failed. Neither moved anything.
        self.idle_rollbacks = 0
        # The ids of the rounds that have a rollback.
        self.rolled_back: set[str] = set()
        # By table and round.
        self.waiting: dict[str, dict[str, list[StatementRow]]] = {}
        self._passed_rows: Counter[tuple[Why, str]] = Counter()
        self._passed_sums: Counter[tuple[Why, str, int | None]] = Counter()
        self._take(rows)

    def passed_over(self) -> list[tuple[Why, int, Money]]:
        """For each cause and currency: how many rows, and their sum."""
        found = []
        for (why, code), count in sorted(self._passed_rows.items()):
            sums = (
                Money(amount, unit_at_scale(code, key[2]))
                for key, amount in self._passed_sums.items()
                if key[:2] == (why, code)
            )
            found.append((why, count, sum_by_currency(sums)[code]))
        return found

    def references_in(self, table: str, round: str) -> set[str]:
        """Those of the wins that still wait for this round."""
        rows = (row for at in (table, NO_TABLE) for row in self.waiting.get(at, {}).get(round, ()))
        return {row.reference for row in rows if row.reference and row.kind in (None, "win")}

    def _take(self, rows: Iterable[StatementRow]) -> None:
        # A stake and its win may share a reference.
        named: dict[str, dict[str, StatementRow]] = {"stake": {}, "win": {}, "rollback": {}}
        passed: set[str | None] = set()
        rollbacks = []
        for row in rows:
            self.rows += 1
            kind = row.kind or "win"
            if kind == "stake":
                self.has_stakes = True
            if row.failed or kind == "other":
                why: Why = "failed" if row.failed else "other"
                self._passed_rows[why, row.currency] += 1
                self._passed_sums[why, row.currency, row.decimals] += row.amount
                passed.add(row.reference)
            elif row.reference is not None:
                self._keep_one(named[kind], row.reference, row)
            elif kind == "rollback":
                rollbacks.append(row)
            else:
                self._wait(row)
        stakes, wins = named["stake"], named["win"]
        for kept in (stakes, wins):
            for row in kept.values():
                self._wait(row)
        for row in (*named["rollback"].values(), *rollbacks):
            target = wins.get(row.reverses or "") or stakes.get(row.reverses or "")
            if target is None and row.reverses is not None and row.reverses in passed:
                self.idle_rollbacks += 1
            else:
                self._wait(_beside(row, target) if target else row)
                self.rolled_back.add((target or row).round)

    def _keep_one(self, kept: dict[str, StatementRow], reference: str, row: StatementRow) -> None:
        """A file with no kinds keeps the first row. In any other, order must play no part."""
        first = kept.setdefault(reference, row)
        if first is not row:
            if row.kind is not None and _rank(row) < _rank(first):
                kept[reference], row = row, first
            self.duplicates.append(row)

    def _wait(self, row: StatementRow) -> None:
        self.waiting.setdefault(row.table, {}).setdefault(row.round, []).append(row)


def lines_of(rows: list[StatementRow]) -> list[Line]:
    """One round's rows. A rollback has a line of its own only if it cancels none of them."""
    if all(row.kind != "rollback" for row in rows):
        return [(row, None) for row in rows]
    by_player: dict[tuple[str | None, str], list[StatementRow]] = {}
    for row in rows:
        by_player.setdefault((row.player, row.currency), []).append(row)
    lines: list[Line] = []
    for own in by_player.values():
        finest = (Money(row.amount, row.unit).at(MAX_DECIMALS).minor for row in own)
        pairs = pair_rollbacks(
            [
                Candidate(row.kind, amount, row.reference, row.reverses)
                for row, amount in zip(own, finest, strict=True)
            ]
        )
        cancelled_by = {target: own[rollback] for rollback, target in pairs.items()}
        lines += [(row, cancelled_by.get(n)) for n, row in enumerate(own) if n not in pairs]
    return lines


def _rank(row: StatementRow) -> tuple[object, ...]:
    where = row.table, row.round, row.player or "", row.box or 0, row.brand or ""
    return *where, row.currency, -row.amount, row.reverses or ""


def _beside(rollback: StatementRow, target: StatementRow) -> StatementRow:
    """A rollback that names its row need say nothing else."""
    if not rollback.amount:
        rollback = replace(rollback, currency=target.currency, decimals=target.decimals)
    return replace(
        rollback, table=target.table, round=target.round, box=target.box, player=target.player
    )
