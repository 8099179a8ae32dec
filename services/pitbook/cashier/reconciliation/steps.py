"""A booking's work, cut into steps: its own claims, then those of the bookings that it replaces."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.claim_pages import ClaimPages
from pitbook.cashier.reconciliation.model import Assumed, Cursor, Reconciliation
from pitbook.cashier.reconciliation.neighbours import Neighbours
from pitbook.log.database import Connection
from pitbook_domain.matching import BookRound, Claim
from pitbook_domain.matching.booking import Booked, unbookable, work_out
from pitbook_domain.matching.standing import is_about
from pitbook_domain.money import Money

START: Cursor = (0, -1)


class Move(NamedTuple):
    table: str
    round: str
    box: int
    player: str | None
    money: Money


@dataclass
class Work:
    moves: list[Move] = field(default_factory=list)
    # The statement's own claims that no longer fit the book.
    skipped: int = 0
    # The bets that it leaves underpaid or overpaid. A player's boxes may count as one.
    left_due: set[tuple[str, str, int, str | None]] = field(default_factory=set)
    assumed: list[Assumed] = field(default_factory=list)

    def add(self, booked: Booked, own_claims: list[Claim]) -> None:
        book, group, standing, payouts = booked
        place = book.table, book.round
        self.moves += [Move(*place, bet.box, bet.player, money) for bet, money in payouts]
        own = [claim for claim in own_claims if is_about(claim, book, group)]
        if (own or payouts) and book.decided and not standing.is_square:
            self.left_due.add((*place, group[0].box, group[0].player))
        for entry, payment in standing.assumed_since:
            if any(entry in (claim.entries or ()) for claim in own):
                self.assumed.append(Assumed.of(entry.row, book, payment))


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

    def work_out(self) -> Work:
        work = Work()
        for table, rounds in self.rounds.items():
            for book in self.neighbours.for_booking(table, rounds, self.is_undone):
                pairs = rounds[book.round]
                claims = [claim for of, claim in pairs if self._answers_for(book, of, claim)]
                own = [claim for of, claim in pairs if of is self.found]
                by_player: dict[str | None, list[Claim]] = {}
                for claim in own:
                    by_player.setdefault(claim.bets[0].player, []).append(claim)
                for booked in work_out(book, claims):
                    work.add(booked, by_player.get(booked.group[0].player, []))
                work.skipped += unbookable(book, own)
        return work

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
    connection: Connection,
    found: Reconciliation,
    claim_pages: ClaimPages,
    after: Cursor,
    is_undone: bool,
) -> Iterator[Step]:
    """At least one, and the last says so."""
    neighbours = Neighbours(connection, found, claim_pages)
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
            for (table, round), claims in claim_pages.page(connection, outcome, page).items():
                pairs = step.rounds.setdefault(table, {}).setdefault(round, [])
                pairs += [(statement, claim) for claim in claims]
                step.size += len(claims)
            step.cursor = whose, page
    step.is_last = True
    yield step
