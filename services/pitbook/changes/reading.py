"""Reading the feed from a cursor."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import NamedTuple

from pitbook.changes.announcing import unpack
from pitbook.changes.answers import Change
from pitbook.errors import GoneError
from pitbook.log.book import Book
from pitbook.log.paging import Pager, cursor_of
from pitbook.log.rows import read_rows
from pitbook_domain.errors import Message
from pitbook_domain.round.view import write_time

_ORDER = Pager({"number": int, "mark": str, "taken": int})
_LAST = "SELECT number, mark, size FROM changes ORDER BY number DESC LIMIT 1"
_FIRST = "SELECT number, mark, 0 FROM changes ORDER BY number LIMIT 1"
# The cursor's own parcel comes too, so that one snapshot shows that nothing after it is forgotten.
_PARCELS = """
    SELECT number, mark, size, id, at,
           CASE WHEN number > %(number)s OR size > %(taken)s THEN packed END AS packed
    FROM (
        SELECT *, sum(size) OVER (ORDER BY number) - size AS before FROM changes
        WHERE number BETWEEN %(number)s AND %(last)s AND (
            number IN (%(number)s, 1, %(last)s) OR %(types)s::text[] IS NULL OR types && %(types)s
        )
        ORDER BY number LIMIT 200
    ) AS found WHERE before < 2000 ORDER BY number
"""


class Place(NamedTuple):
    """A point in the feed: so many changes into a parcel."""

    number: int
    # Drawn when the parcel was placed. After a restore, its number may go to another.
    mark: str
    taken: int

    @classmethod
    def of(cls, cursor: str) -> "Place":
        return cls(*_ORDER.key_in(cursor))

    @property
    def cursor(self) -> str:
        return cursor_of(self)


# Before the first change that the book ever made.
START = Place(0, "", 0)


class Stretch(NamedTuple):
    # Each with the place that follows it.
    changes: list[tuple[Change, Place]]
    end: Place


class _Parcel(NamedTuple):
    number: int
    mark: str
    size: int
    id: str
    at: datetime
    packed: bytes | None


def oldest(book: Book) -> Place:
    return _one_place(book, _FIRST)


def latest(book: Book) -> Place:
    return _one_place(book, _LAST)


def read_after(book: Book, place: Place, last: int, types: Collection[str], limit: int) -> Stretch:
    """Changes up to the parcel numbered `last`. No `types` means all."""
    found: list[tuple[Change, Place]] = []
    while True:
        before = place
        for parcel in _parcels(book, place, last, types):
            taken = place.taken if parcel.number == place.number else 0
            for change, after in _changes_in(parcel, taken, types):
                found.append((change, after))
                if len(found) == limit:
                    return Stretch(found, after)
            place = Place(parcel.number, parcel.mark, parcel.size)
        if place.number >= last or place == before:
            return Stretch(found, place)


def _one_place(book: Book, query: str) -> Place:
    with book.connection() as connection:
        return Place(*(connection.execute(query).fetchone() or START))


def _parcels(book: Book, place: Place, last: int, types: Collection[str]) -> list[_Parcel]:
    values = place._asdict() | {"last": max(last, place.number), "types": list(types) or None}
    with book.connection() as connection:
        parcels = read_rows(connection, _Parcel, _PARCELS, values)
    if not parcels:
        holds = place == START and not last
    elif place == START:
        holds = parcels[0].number == 1
    else:
        holds = parcels[0][:2] == place[:2] and 0 <= place.taken <= parcels[0].size
    if not holds:
        cause = Message(
            "The feed no longer has this cursor's place: it is older than what is kept, or the "
            "book was restored from an earlier backup. Compare your records with the book, and "
            "start again."
        )
        raise GoneError(cause, "cursor")
    return parcels


def _changes_in(
    parcel: _Parcel, taken: int, types: Collection[str]
) -> Iterator[tuple[Change, Place]]:
    at = write_time(parcel.at)
    for count, (kind, data) in enumerate(unpack(parcel.packed) if parcel.packed else (), 1):
        if count > taken and (not types or kind in types):
            change = Change(id=f"{parcel.id}-{count}", type=kind, at=at, data=data)
            yield change, Place(parcel.number, parcel.mark, count)
