"""A booking's work, cut into steps: its own claims, then those of the bookings that it replaces."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.model import Cursor, Reconciliation
from pitbook.cashier.reconciliation.neighbours import Neighbours
from pitbook.cashier.reconciliation.shelf import Shelf
from pitbook.log.database import Connection
from pitbook_domain.matching import BookRound, Claim
from pitbook_domain.matching.booking import moves, unbookable
from pitbook_domain.money import Money

START: Cursor = (0, -1)


class Move(NamedTuple):
    table: str
    round: str
    box: int
    player: str | None
    money: Money


@dataclass
class Step:
    found: Reconciliation
    neighbours: Neighbours
    is_undone: bool
    cursor: Cursor
    is_last: bool = False
    size: int = 0
    # By table and round: each claim, after the statement that it is of.
    rounds: dict[str, dict[str, list[tuple[Reconciliation, Claim]]]] = field(default_factory=dict)

    def work_out(self) -> tuple[list[Move], int]:
        """The payouts, and how many of the statement's own claims no longer fit the book."""
        found: list[Move] = []
        skipped = 0
        for table, rounds in self.rounds.items():
            for book in self.neighbours.for_booking(table, rounds, self.is_undone):
                pairs = rounds[book.round]
                claims = [claim for of, claim in pairs if self._answers_for(book, of, claim)]
                found += [
                    Move(table, book.round, bet.box, bet.player, money)
                    for bet, money in moves(book, claims)
                ]
                skipped += unbookable(book, [claim for of, claim in pairs if of is self.found])
        return found, skipped

    def _answers_for(self, book: BookRound, of: Reconciliation, claim: Claim) -> bool:
        coverage = self.found.coverage
        if of.coverage == coverage:
            return True
        if not coverage.covers(book.table, book.day, book.at):
            return False
        # A claim that has no entries does not say its bet's brand, so the book's is taken.
        bets = (bet for bet in book.all_bets if bet.player == claim.bets[0].player)
        return coverage.brand is None or any(bet.brand == coverage.brand for bet in bets)


def steps_after(
    connection: Connection, found: Reconciliation, shelf: Shelf, after: Cursor, is_undone: bool
) -> Iterator[Step]:
    """At least one, and the last says so."""
    neighbours = Neighbours(connection, found, shelf)
    statements = {0: found} | {each.number: each for each in neighbours.replaced()}
    step = Step(found, neighbours, is_undone, after)
    for whose, statement in sorted(statements.items()):
        if (outcome := statement.outcome) is None:
            continue
        for page in range(len(outcome.claim_pages)):
            if (whose, page) <= after:
                continue
            if step.size >= stored.PAGE_ITEMS:
                yield step
                step = Step(found, neighbours, is_undone, step.cursor)
            for (table, round), claims in shelf.page(connection, outcome, page).items():
                pairs = step.rounds.setdefault(table, {}).setdefault(round, [])
                pairs += [(statement, claim) for claim in claims]
                step.size += len(claims)
            step.cursor = whose, page
    step.is_last = True
    yield step
