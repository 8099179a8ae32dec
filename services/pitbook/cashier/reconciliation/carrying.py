"""What a new reconciliation does to others' breaks, and takes from them."""

from collections.abc import Iterable
from functools import cached_property
from typing import get_args

from pitbook.cashier.reconciliation import queries, stored
from pitbook.cashier.reconciliation.events import BreakResolved, BreaksCleared, Carried
from pitbook.cashier.reconciliation.model import Outcome, Reconciliation, id_of
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import SYSTEM, publish_event
from pitbook_domain.matching import BetKind, BookRound, Break
from pitbook_domain.matching.naming import Group

_BREAKS_AN_EVENT = 10_000

# Its reconciliation, number, box and player.
_Place = tuple[int, int, int | None, str | None]


class Clearing:
    """Finds the breaks in a source's other scopes whose bets a statement takes up."""

    def __init__(self, connection: Connection, statements: Iterable[Reconciliation]) -> None:
        self._connection, self._statements = connection, statements
        self._cleared: dict[int, set[int]] = {}

    def take_up(self, side: str, book: BookRound, group: Group) -> None:
        for statement, number, box, player in self._breaks.get((side, book.table, book.round), ()):
            is_players = player == group[0].player or (side, player) == ("rollback", None)
            if is_players and box in (None, *(bet.box for bet in group)):
                self._cleared.setdefault(statement, set()).add(number)

    def publish(self, book: Book, by: Reconciliation) -> None:
        for statement, cleared in self._cleared.items():
            numbers = sorted(cleared)
            for start in range(0, len(numbers), _BREAKS_AN_EVENT):
                some = numbers[start : start + _BREAKS_AN_EVENT]
                event = BreaksCleared(statement, by.number, some)
                publish_event(book, SYSTEM, event, id_of(statement))

    @cached_property
    def _breaks(self) -> dict[tuple[str, str, str], list[_Place]]:
        sides = dict.fromkeys(get_args(BetKind), "") | {"rollback_unmatched": "rollback"}
        found: dict[tuple[str, str, str], list[_Place]] = {}
        for each in self._statements:
            breaks = stored.read_breaks(self._connection, each.outcome) if each.outcome else ()
            for number, one in breaks:
                if one.kind in sides:
                    key = sides[one.kind] or one.side, one.table, one.round
                    found.setdefault(key, []).append((each.number, number, one.box, one.player))
        return found


def carry_resolutions(
    book: Book, connection: Connection, found: Reconciliation, outcome: Outcome
) -> None:
    """Give each break the resolution that the same break had in an earlier upload of its scope."""
    known: dict[object, list[tuple[int, queries.Resolution]]] = {}
    for earlier in queries.of_scope(connection, found.source, found.coverage):
        if earlier.number < found.number and earlier.resolved:
            known |= _resolved(connection, earlier)
    for number, one in stored.read_breaks(connection, outcome) if known else ():
        if same := known.get(_identity(one)):
            origin, was = same.pop(0)
            carried = Carried(was.carried_from or origin, was.resolved_by, was.resolved_at)
            event = BreakResolved(found.number, number, was.reason, was.amendment, carried)
            publish_event(book, SYSTEM, event, found.id)


def _resolved(
    connection: Connection, found: Reconciliation
) -> dict[object, list[tuple[int, queries.Resolution]]]:
    resolutions = {each.number: each for each in queries.resolutions_of(connection, found)}
    by_break: dict[object, list[tuple[int, queries.Resolution]]] = {}
    for number, one in stored.read_breaks(connection, found.outcome) if found.outcome else ():
        if number in resolutions:
            by_break.setdefault(_identity(one), []).append((found.number, resolutions[number]))
    return by_break


def _identity(one: Break) -> object:
    """Not the numbers of its rows, which a corrected file moves."""
    bet = one.table, one.round, one.box, one.player
    references = frozenset(row.reference for row in one.rows)
    return one.kind, one.side, *bet, one.unit, one.expected, one.stated, references
