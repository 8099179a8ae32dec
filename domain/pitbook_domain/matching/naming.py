"""Which of a round's bets a row means, and which bets stand or fall together."""

from collections.abc import Iterable, Sequence

from pitbook_domain.matching.records import BookBet, BookRound, StatementRow

# Table, round, box and player, as a row gives them.
BetsNamed = tuple[str, str, int | None, str | None]
Group = tuple[BookBet, ...]


class Bets:
    """A round's bets under each way in which a row may name them."""

    def __init__(self, bets: Sequence[BookBet]) -> None:
        self._named: dict[tuple[int | None, str | None], list[BookBet]] = {}
        for bet in bets:
            for name in _names_of(bet):
                self._named.setdefault(name, []).append(bet)

    def fitting(self, row: StatementRow) -> Sequence[BookBet]:
        named = self._named.get((row.box, row.player), ())
        if row.brand is None:
            return named
        return [bet for bet in named if bet.brand in (None, row.brand)]


def groups_of(bets: Sequence[BookBet], together: set[str | None]) -> list[Group]:
    """Each bet alone, except that a player in `together` has one group for all their boxes."""
    if not together:
        return [(bet,) for bet in bets]
    groups: dict[object, Group] = {}
    for bet in bets:
        key = bet.player if bet.player in together else bet
        groups[key] = (*groups.get(key, ()), bet)
    return list(groups.values())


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


def _names_of(bet: BookBet) -> set[tuple[int | None, str | None]]:
    return {(bet.box, bet.player), (bet.box, None), (None, bet.player), (None, None)}
