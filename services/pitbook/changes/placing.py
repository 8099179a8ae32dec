"""Giving committed changes their places, and forgetting the old ones.

A number taken while writing could commit after a higher one had been read, and so be skipped.
Numbers are therefore given afterwards, to whatever has committed, by whoever looks first.
"""

from pitbook.log.book import Book

KEPT_DAYS = 30

_LOOK = "SELECT coalesce(max(number), 0), (SELECT max(serial) FROM new_changes) FROM changes"
# One message, unlike `exclusive`, so that a process which freezes cannot be left holding the lock.
# The second statement takes its snapshot once the first has won it. Its condition leads to the
# index, which steps over the rows deleted since the last vacuum.
_PLACE = """
    SELECT pg_advisory_xact_lock(hashtextextended('place changes', 0));
    WITH committed AS (DELETE FROM new_changes WHERE serial > 0 RETURNING *)
    INSERT INTO changes (number, id, at, size, types, packed)
    SELECT (SELECT coalesce(max(number), 0) FROM changes) + row_number() OVER (ORDER BY serial),
           id, at, size, types, packed
    FROM committed
"""
# The last parcel that is too old stays, so that a cursor at the end of a quiet feed holds.
_FORGET = """
    DELETE FROM changes WHERE number < coalesce(
        (SELECT number - 1 FROM changes WHERE at >= now() - make_interval(days => %s)
         ORDER BY number LIMIT 1),
        (SELECT max(number) FROM changes)
    )
"""


def place(book: Book) -> int:
    """Place all that has committed. Gives the number of the last parcel, or 0."""
    with book.connection_apart() as connection:
        ((last, new),) = connection.execute(_LOOK)
        if new is not None:
            connection.execute(_PLACE, prepare=False)
            ((last, _),) = connection.execute(_LOOK)
    return int(last)


def kept_days(book: Book) -> int:
    if days := book.settings.number("changes_days", KEPT_DAYS):
        return days
    raise book.settings.refusal("changes_days", "Give 1 or more.")


def forget_old_changes(book: Book) -> None:
    with book.connection() as connection:
        connection.execute(_FORGET, (kept_days(book),))
