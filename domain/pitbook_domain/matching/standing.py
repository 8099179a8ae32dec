"""What a source has moved on one group of bets, once all its statements are added up.

Matching and booking both ask this, so that what agrees is what gets booked.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.matching.naming import Group
from pitbook_domain.matching.records import NO_PAST, BookRound, Claim, Entry, Payment
from pitbook_domain.matching.rollbacks import Candidate, pair_rollbacks

# One statement's word on a group: its scope, whether that covers the group, and its entries.
Word = tuple[Coverage | None, bool, Sequence[Entry]]


class Standing:
    """Where `newest` is given, it is the statement being matched, and its figures are `own`."""

    def __init__(self, book: BookRound, group: Group, newest: Word | None = None) -> None:
        self.staked = self.owed = self.returned = expected = 0
        for bet in group:
            self.staked += bet.staked
            self.owed += bet.owed
            self.returned += bet.returned
            expected += bet.expected
        desk: list[Payment] = []
        self.booked = 0
        words = [] if newest is None else [newest]
        if (past := book.past) is not NO_PAST:
            desk = payments_on(group, past.desk)
            self.booked = sum(each.amount for each in payments_on(group, past.own))
            expected -= sum(each.amount for each in (*desk, *payments_on(group, past.others)))
            words[:0] = _words_on(book, group)
        # What is left for this source to pay, if none of its rows is a payment of the desk's.
        self.left = expected
        # Stakes and wins, less their rollbacks: of all statements, and of the newest.
        self.stakes = self.wins = self.own_stakes = self.own_wins = 0
        self.stakes_rolled_back = 0
        self.has_stake = self.has_win = False
        # By place among the newest statement's entries: the kind of row that a rollback cancels,
        # the rollbacks that cancel nothing, and the wins that are assumed to be the desk's.
        self.side_of_rollback: dict[int, str] = {}
        self.unmatched: list[int] = []
        self.assumed: dict[int, Payment] = {}
        # The wins that are assumed to be the desk's, though they were not when they were matched.
        self.assumed_since: list[tuple[Entry, Payment]] = []
        # What the desk paid beyond the wins that have its payouts' references.
        self._desks_excess = 0
        # Another statement's rollback has found its row in the newest.
        self.takes_up_rollback = False
        wins = self._add_up(_folded(words), len(words) - 1 if newest else -1)
        # What the desk paid that is one of the wins.
        self.same = self._same_payments(wins, desk) if desk else 0
        # A void bet's stake that was rolled back has been paid back.
        unstaked = max(self.staked - self.stakes, 0) if book.void else 0
        self.paid_back = min(self.stakes_rolled_back, unstaked)

    @property
    def to_have_booked(self) -> int:
        return self.wins + self.paid_back - self.same - self._already_returned

    @property
    def wins_expected(self) -> int:
        """Of all statements. A wallet that took a void bet's stake must give it back."""
        taken = min(self.returned, self.stakes + self.paid_back)
        by_desk = self.same + self._desks_excess
        return self.left + by_desk + max(self._already_returned, taken) - self.paid_back

    @property
    def is_square(self) -> bool:
        """Whether nothing is due either way, once all of it is booked."""
        return self.to_have_booked == self.left

    @property
    def _already_returned(self) -> int:
        return max(min(self.wins + self.paid_back - self.same, self.returned), 0)

    def _add_up(
        self, entries: list[tuple[int, int, Entry]], newest: int
    ) -> list[tuple[int | None, Entry]]:
        """Gives the wins that stand, each with its place if it is the newest statement's."""
        cancels = _across_statements(entries)
        targets = set(cancels.values())
        wins = []
        for n, (word, place, entry) in enumerate(entries):
            is_own, sign = word == newest, 1
            if entry.kind == "rollback":
                if n not in cancels:
                    self.unmatched += [place] * is_own
                    continue
                of_word, _, entry = entries[cancels[n]]
                self.takes_up_rollback |= of_word == newest
                sign = -1
                if is_own:
                    self.side_of_rollback[place] = entry.kind
            is_gone = entry.cancelled or n in targets
            amount = 0 if entry.cancelled else sign * entry.amount
            if entry.kind == "stake":
                self.stakes += amount
                self.own_stakes += amount * is_own
                self.stakes_rolled_back += entry.amount * (is_gone and sign > 0)
                self.has_stake |= sign > 0 and not is_gone
            else:
                self.wins += amount
                self.own_wins += amount * is_own
                if sign > 0 and not is_gone:
                    self.has_win = True
                    wins.append((place if is_own else None, entry))
        return wins

    def _same_payments(self, wins: list[tuple[int | None, Entry]], desk: list[Payment]) -> int:
        stated = {entry.reference: entry.amount for _, entry in wins if entry.reference}
        same = 0
        for reference, amount in stated.items():
            paid = sum(each.amount for each in desk if each.reference == reference)
            # A row of less than its payout must not take back what the desk paid.
            shared = max(min(paid, max(amount, 0)), min(amount, 0))
            same += shared
            self._desks_excess += paid - shared
        free = [each for each in desk if each.reference not in stated]
        bare = (win for win in wins if win[1].reference is None)
        for place, entry in sorted(bare, key=lambda win: (not win[1].assumed, win[1].amount)):
            payment = next((each for each in free if each.amount == entry.amount), None)
            if payment and (entry.assumed or self._may_assume(entry, same, place is not None)):
                free.remove(payment)
                same += payment.amount
                if place is not None:
                    self.assumed[place] = payment
                elif not entry.assumed:
                    self.assumed_since.append((entry, payment))
        return same

    def _may_assume(self, entry: Entry, same: int, is_being_matched: bool) -> bool:
        """A row that was booked is its own payment, and so is one whose rest the desk then paid."""
        sign = 1 if entry.amount > 0 else -1
        if sign * (self.wins - same - entry.amount - self.booked) < 0:
            return False
        return is_being_matched or sign * (self.wins - same - self.left) > 0


def payments_on(group: Group, payments: Iterable[Payment]) -> list[Payment]:
    boxes = {bet.box for bet in group}
    return [each for each in payments if each.player == group[0].player and each.box in boxes]


def players_together(book: BookRound) -> set[str | None]:
    """Those for whom an earlier statement has one row for several boxes."""
    claims = (claim for told in book.past.told for claim in told.claims)
    return {claim.bets[0].player for claim in claims if len(claim.bets) > 1}


def is_about(claim: Claim, book: BookRound, group: Group) -> bool:
    if claim.bets[0].player != group[0].player or claim.unit != book.unit:
        return False
    return not {bet.box for bet in group}.isdisjoint(bet.box for bet in claim.bets)


def _words_on(book: BookRound, group: Group) -> list[Word]:
    words: list[Word] = []
    for told in book.past.told:
        entries = [
            entry
            for claim in told.claims
            if is_about(claim, book, group)
            for entry in ([Entry("win", claim.stated)] if claim.entries is None else claim.entries)
            if not (entry.kind == "win" and entry.reference in book.past.taken)
        ]
        covers = told.covers and told.coverage.brand in (None, group[0].brand)
        words.append((told.coverage, covers, entries))
    return words


def _folded(words: list[Word]) -> list[tuple[int, int, Entry]]:
    """The entries that still count, each after its word's place and its own place in that word.

    A statement replaces those that it overlaps, for the bets that it covers. Others add up, and a
    row that stands in two of them counts once.
    """
    kept: list[tuple[int, int, Entry]] = []
    for number, (coverage, covers, entries) in enumerate(words):
        if kept:
            kept, entries = _beside(kept, words, (coverage, covers, entries))
        kept += [(number, place, entry) for place, entry in enumerate(entries)]
    return kept


def _beside(
    earlier: list[tuple[int, int, Entry]], words: list[Word], word: Word
) -> tuple[list[tuple[int, int, Entry]], list[Entry]]:
    coverage, covers, entries = word[0], word[1], list(word[2])
    named: dict[tuple[str, str | None], int] = {
        (e.kind, e.reference): n for n, e in enumerate(entries) if e.reference is not None
    }
    bare = Counter((e.kind, e.amount) for e in entries if e.reference is None)
    kept = []
    for number, place, entry in earlier:
        theirs = words[number][0]
        overlaps = bool(coverage and theirs and coverage.overlaps(theirs))
        if theirs == coverage or (overlaps and covers):
            continue
        if (again := named.get((entry.kind, entry.reference))) is not None:
            if entry.cancelled:
                entries[again] = replace(entries[again], cancelled=True)
        elif overlaps and entry.reference is None and bare[entry.kind, entry.amount] > 0:
            bare[entry.kind, entry.amount] -= 1
        else:
            kept.append((number, place, entry))
    return kept, entries


def _across_statements(entries: list[tuple[int, int, Entry]]) -> dict[int, int]:
    """The rollbacks that cancel a row of another statement, by place."""
    if all(entry.kind != "rollback" for *_, entry in entries):
        return {}
    # A row that is cancelled already can still be named, and is not found by its amount.
    rows = [Candidate(e.kind, e.amount, e.reference, e.reverses) for *_, e in entries]
    named = {row.reverses or row.reference for row in rows if row.kind == "rollback"} - {None}
    places = [n for n, (*_, e) in enumerate(entries) if not e.cancelled or e.reference in named]
    pairs = pair_rollbacks([rows[n] for n in places])
    found = ((places[rollback], places[target]) for rollback, target in pairs.items())
    return {one: other for one, other in found if entries[one][0] != entries[other][0]}
