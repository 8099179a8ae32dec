"""Names that were typed in another letter case than the book's."""

from dataclasses import replace
from typing import Any, NamedTuple, get_args

from pitbook.log.book import Book
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.spellings import Named, spellings


class Respelt(NamedTuple):
    field: Named
    typed: str
    used: str
    # Ids are exact, so these are other players, dealers or rounds, and are offered apart.
    others: list[str]


def as_the_book_spells(book: Book, wanted: RoundFilter) -> tuple[RoundFilter, list[Respelt]]:
    respelt = []
    with book.connection() as connection:
        for field in get_args(Named):
            typed = getattr(wanted, field)
            if typed is not None and (found := spellings(connection, field, typed)):
                respelt.append(Respelt(field, typed, found[0], found[1:]))
    used: dict[str, Any] = {each.field: each.used for each in respelt}
    return replace(wanted, **used), respelt
