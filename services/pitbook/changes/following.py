"""What a reader of the feed asks for: the changes after its cursor, as soon as there are any."""

import threading
import time
from collections.abc import Collection

from pitbook.changes.answers import ChangeFeed
from pitbook.changes.placing import place
from pitbook.changes.reading import Place, Stretch, latest, oldest, read_after
from pitbook.changes.waiting import wait_beyond
from pitbook.log.book import Book
from pitbook.web.threads import stand_aside

LATEST = "latest"
MAX_WAIT_SECONDS = 30

# Readers that wake together must not take the connections that other requests count on.
_woken = threading.Semaphore(1)


def changes_after(
    book: Book,
    cursor: str | None = None,
    types: Collection[str] = (),
    limit: int = 100,
    wait: float = 0,
) -> ChangeFeed:
    deadline = time.monotonic() + wait
    last = place(book)
    stretch = read_after(book, place_named(book, cursor), last, types, limit)
    if wait and not stretch.changes:
        is_serving = stand_aside()
        while not stretch.changes and is_serving() and (left := deadline - time.monotonic()) > 0:
            stretch = _wait_a_while(book, stretch.end, types, limit, min(left, 1))
    return {"items": [change for change, _ in stretch.changes], "next": stretch.end.cursor}


def place_named(book: Book, cursor: str | None) -> Place:
    """With no cursor, that before the oldest change that is kept."""
    if cursor == LATEST:
        return latest(book)
    return Place.of(cursor) if cursor else oldest(book)


def _wait_a_while(
    book: Book, after: Place, types: Collection[str], limit: int, seconds: float
) -> Stretch:
    last = wait_beyond(book, after.number, seconds)
    if last == after.number:
        return Stretch([], after)
    with _woken:
        return read_after(book, after, last, types, limit)
