"""The other reconciliations that may speak of a statement's bets, and what they say of a round."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from pitbook.cashier.reconciliation import queries, uploads
from pitbook.cashier.reconciliation.claim_pages import ClaimPages
from pitbook.cashier.reconciliation.model import Reconciliation, number_of
from pitbook.log.database import Connection
from pitbook.rounds.reading import read_rounds
from pitbook_domain.matching import BookRound, Claim
from pitbook_domain.matching.coverage import LATE
from pitbook_domain.matching.of_rounds import book_round
from pitbook_domain.matching.records import Past, Payment, Told, references_of_wins, standing_wins
from pitbook_domain.matching.standing import payments_on
from pitbook_domain.matching.statement import Statement

_ROUNDS_READ_AT_ONCE = 200


class Neighbours:
    def __init__(
        self, connection: Connection, found: Reconciliation, claim_pages: ClaimPages | None = None
    ) -> None:
        self._connection, self._found, self._claim_pages = (
            connection,
            found,
            claim_pages or ClaimPages(),
        )
        coverage = found.coverage
        near = [each for each in queries.near(connection, coverage, 2 * LATE) if each.outcome]
        own = [each for each in near if each.source == found.source]
        self._own_ids = {each.id for each in own}
        # The source's bookings that are not reversed, in the order in which they were made.
        self.booked = _standing(own)
        self.booked_elsewhere = _uncovered(_standing(e for e in near if e.source != found.source))
        self._booked_before = _uncovered([e for e in self.booked if e.number != found.number])
        self._rivals = [each for each in self.booked_elsewhere if each.coverage.overlaps(coverage)]
        # What the source states now, in its other scopes. Where the last statement's booking is
        # reversed, the booking under it stands again.
        latest = (e for e in own if not e.superseded_by and (not e.booking or e.booking.stands))
        by_scope = {each.coverage: each for each in (*self.booked, *latest)}
        by_scope.pop(coverage, None)
        self.current = sorted(by_scope.values(), key=lambda each: each.number)

    def takes_late(self, book: BookRound) -> bool:
        """Whether rows count toward a round outside the scope. Not if the same file covers it."""
        if any(_covers(each, book) for each in self._with_same_file):
            return False
        is_covered = any(_covers(each, book) for each in self.current)
        return self._found.coverage.takes_late(book.day, book.at, is_covered)

    def same_file_booked_at_another_time(self) -> Reconciliation | None:
        """Windows add up, so a row that has no reference would then be paid twice."""
        found = self._found
        for other in self._booked_before:
            if (
                not other.coverage.overlaps(found.coverage)
                and uploads.is_same_file(self._connection, found, other)
                and (self._has_bare_late_win(found) or self._has_bare_late_win(other))
            ):
                return other
        return None

    def replaced(self) -> list[Reconciliation]:
        """The earlier bookings whose bets this one may take back, or its reversal give back."""
        found, numbers = self._found, [each.number for each in self.booked]
        before = self.booked
        if found.number in numbers:
            before = before[: numbers.index(found.number)]
        return [each for each in _uncovered(before) if each.coverage.overlaps(found.coverage)]

    def for_matching(self, rounds: Iterable[BookRound], stated: Statement) -> Iterator[BookRound]:
        """Each with its past. Only a round that may have one is read from the log."""
        rounds = iter(rounds)
        while batch := list(islice(rounds, _ROUNDS_READ_AT_ONCE)):
            wanted: dict[str, list[str]] = {}
            for book in batch:
                if self._may_have_past(book, stated):
                    wanted.setdefault(book.table, []).append(book.round)
            read = {
                (table, book.round): book
                for table, names in wanted.items()
                for book in self._read(table, names, self.current, stated)
            }
            for book in batch:
                yield _of_brand(read.get((book.table, book.round), book), self._found.brand)

    def for_booking(self, table: str, rounds: Iterable[str], is_undone: bool) -> list[BookRound]:
        """Each with the source's bookings as they will stand: with this one, or without it."""
        found = self._found
        booked = [each for each in self.booked if not (is_undone and each.number == found.number)]
        if not is_undone and all(each.number != found.number for each in booked):
            booked.append(found)
        counted = _uncovered(booked, is_whole=lambda each: not _is_stopped(each))
        return self._read(table, rounds, counted)

    @cached_property
    def _with_same_file(self) -> list[Reconciliation]:
        return [e for e in self.current if uploads.is_same_file(self._connection, self._found, e)]

    def _has_bare_late_win(self, statement: Reconciliation) -> bool:
        if (outcome := statement.outcome) is None or outcome.late_from is None:
            return False
        return any(
            win.reference is None
            for number in range(outcome.late_from, len(outcome.claim_pages))
            for claims in self._claim_pages.page(self._connection, outcome, number).values()
            for win in standing_wins(claims)
        )

    def _may_have_past(self, book: BookRound, stated: Statement) -> bool:
        if book.has_payments or book.void or book.round in stated.rolled_back:
            return True
        references = stated.references_in(book.table, book.round) if self._rivals else ()
        if any(self._claimed_in_other_rounds(book, references)):
            return True
        statements = (*self.current, *self._booked_before)
        return any(self._claims(each, book, ()) for each in statements)

    def _read(
        self,
        table: str,
        rounds: Iterable[str],
        statements: Sequence[Reconciliation],
        stated: Statement | None = None,
    ) -> list[BookRound]:
        """`stated` is the statement being matched. Without one, these statements are booked."""
        read = []
        for reckoning in read_rounds(self._connection, table, rounds).values():
            book, payments = book_round(reckoning)
            own = [each for each in payments if each.reconciliation in self._own_ids]
            others = [e for e in payments if e.source and e.reconciliation not in self._own_ids]
            told = list(filter(None, (self._told(s, book, own, not stated) for s in statements)))
            references = references_of_wins(claim for each in told for claim in each.claims)
            references |= stated.references_in(table, book.round) if stated else set()
            desk = [each for each in payments if each.source is None]
            past = Past(desk, own, others, told, self._taken(book, own, others, references))
            parts = [replace(part, past=past) for part in book.others]
            read.append(replace(book, past=past, others=parts))
        return read

    def _told(
        self, statement: Reconciliation, book: BookRound, own: list[Payment], is_booked: bool
    ) -> Told | None:
        claims = self._claims(statement, book, own, is_booked)
        covers = _covers(statement, book)
        if is_booked and statement.number != self._found.number:
            claims = [_as_booked(claim, statement, own) for claim in claims]
            if _is_stopped(statement) and not claims:
                return None
        return Told(statement.coverage, covers, claims) if covers or claims else None

    def _taken(
        self, book: BookRound, own: list[Payment], others: list[Payment], references: set[str]
    ) -> frozenset[str]:
        """A reference that two sources state belongs to the one that booked it first."""
        theirs = self._references(self.booked_elsewhere, book, others) if others else set()
        for rival, table, round in set(self._claimed_in_other_rounds(book, references)):
            for reckoning in read_rounds(self._connection, table, [round]).values():
                theirs |= self._references([self._rivals[rival]], *book_round(reckoning))
        ours = self._references(self._booked_before, book, own) if theirs else set()
        return frozenset(theirs - ours)

    def _claimed_in_other_rounds(
        self, book: BookRound, references: Iterable[str]
    ) -> Iterator[tuple[int, str, str]]:
        """The place of each rival that has a win of such a reference, and its table and round."""
        for number, rival in enumerate(self._rivals):
            for name in references:
                at = rival.outcome and self._claim_pages.round_of_win(
                    self._connection, rival.outcome, name
                )
                if at and at != (book.table, book.round):
                    yield number, *at

    def _references(
        self, statements: Iterable[Reconciliation], book: BookRound, payments: list[Payment]
    ) -> set[str]:
        references = set()
        for statement in statements:
            its_own = [each for each in payments if each.source == statement.source]
            for claim in self._claims(statement, book, its_own, True) if its_own else ():
                if sum(each.amount for each in payments_on(tuple(claim.bets), its_own)):
                    references |= references_of_wins([claim])
        return references

    def _claims(
        self,
        statement: Reconciliation,
        book: BookRound,
        payments: Iterable[Payment],
        is_booked: bool = False,
    ) -> list[Claim]:
        """An amendment may have moved a round out of the scope under which it was claimed."""
        if (outcome := statement.outcome) is None:
            return []
        first, last = outcome.late_from, len(outcome.claim_pages)
        if (
            statement.number == self._found.number
            or _covers(statement, book)
            or any(each.reconciliation == statement.id for each in payments)
        ):
            first = 0
        if first is None:
            return []
        if is_booked and statement.number != self._found.number and _is_stopped(statement):
            whose, page = statement.booking.reached if statement.booking else (0, -1)
            last = last if whose else page + 1
        pages = range(first, last)
        return self._claim_pages.claims(self._connection, outcome, book.table, book.round, pages)


def _covers(statement: Reconciliation, book: BookRound) -> bool:
    return statement.coverage.covers(book.table, book.day, book.at)


def _standing(statements: Iterable[Reconciliation]) -> list[Reconciliation]:
    booked = [(e.booking.at, e.number, e) for e in statements if e.booking and e.booking.stands]
    return [each for *_, each in sorted(booked)]


def _is_done(statement: Reconciliation) -> bool:
    return statement.booking is not None and statement.booking.status == "done"


def _uncovered(
    booked: list[Reconciliation], is_whole: Callable[[Reconciliation], bool] = _is_done
) -> list[Reconciliation]:
    """Without those of which a later booking of the same scope and source has left nothing."""
    whole, kept = set(), []
    for each in reversed(booked):
        if (each.source, each.coverage) not in whole:
            kept.append(each)
        if is_whole(each):
            whole.add((each.source, each.coverage))
    return kept[::-1]


def _is_stopped(statement: Reconciliation) -> bool:
    return statement.booking is not None and statement.booking.status == "stopped"


def _as_booked(claim: Claim, statement: Reconciliation, own: list[Payment]) -> Claim:
    """A claim with no entries was booked less the desk's payouts, so the log says how much."""
    if claim.entries is not None:
        return claim
    payments = payments_on(tuple(claim.bets), own)
    then = (e for e in payments if number_of(e.reconciliation or "") <= statement.number)
    return replace(claim, stated=sum(each.amount for each in then))


def _of_brand(book: BookRound, brand: str | None) -> BookRound:
    if brand is None:
        return book
    bets = [bet for bet in book.bets if bet.brand == brand]
    return replace(book, bets=bets, others=[_of_brand(part, brand) for part in book.others])
