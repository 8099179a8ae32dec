"""Finding a statement's claims on one round, without holding all its claims in memory."""

from collections import OrderedDict

from pitbook.cashier.reconciliation import stored
from pitbook.cashier.reconciliation.model import Outcome
from pitbook.log.database import Connection
from pitbook_domain.matching import Claim
from pitbook_domain.matching.records import references_of_wins

# Claims are stored, and asked for, in the order of their rounds, so a few pages are enough.
_PAGES_KEPT = 48

ByRound = dict[tuple[str, str], list[Claim]]


class ClaimPages:
    """Pages never change, so one of these serves any number of transactions."""

    def __init__(self) -> None:
        self._pages: OrderedDict[str, ByRound] = OrderedDict()
        # By the digest of the first page looked at, table and round: the page of its first claim.
        self._indexes: dict[str, dict[str, dict[str, int]]] = {}
        # By the digest of the first page, and then by reference.
        self._wins: dict[str, dict[str, tuple[str, str]]] = {}

    def page(self, connection: Connection, outcome: Outcome, number: int) -> ByRound:
        digest = outcome.claim_pages[number]
        if digest not in self._pages:
            by_round: ByRound = {}
            for claim in stored.read_claims(connection, outcome, digest):
                by_round.setdefault((claim.table, claim.round), []).append(claim)
            self._pages[digest] = by_round
            if len(self._pages) > _PAGES_KEPT:
                self._pages.popitem(last=False)
        self._pages.move_to_end(digest)
        return self._pages[digest]

    def claims(
        self, connection: Connection, outcome: Outcome, table: str, round: str, pages: range
    ) -> list[Claim]:
        """Those that stand in these pages."""
        if not pages:
            return []
        first = self._index(connection, outcome, pages.start).get(table, {}).get(round)
        claims: list[Claim] = []
        for number in () if first is None else range(first, pages.stop):
            page = self.page(connection, outcome, number)
            claims += page.get((table, round), ())
            if next(reversed(page)) != (table, round):
                break
        return claims

    def round_of_win(
        self, connection: Connection, outcome: Outcome, reference: str
    ) -> tuple[str, str] | None:
        """The table and the round of the win that has this reference."""
        if not (pages := outcome.claim_pages):
            return None
        if pages[0] not in self._wins:
            self._wins[pages[0]] = {
                name: place
                for number in range(len(pages))
                for place, claims in self.page(connection, outcome, number).items()
                for name in references_of_wins(claims)
            }
        return self._wins[pages[0]].get(reference)

    def _index(
        self, connection: Connection, outcome: Outcome, start: int
    ) -> dict[str, dict[str, int]]:
        digest = outcome.claim_pages[start]
        if digest not in self._indexes:
            index: dict[str, dict[str, int]] = {}
            for number in range(start, len(outcome.claim_pages)):
                for table, round in self.page(connection, outcome, number):
                    index.setdefault(table, {}).setdefault(round, number)
            self._indexes[digest] = index
        return self._indexes[digest]
