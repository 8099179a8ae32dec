"""Waiting for the feed to grow. However many wait in a process, one of them looks for all.

Looking costs settlement nothing, whereas NOTIFY would make its commits take turns.
"""

import threading
import time
from weakref import WeakKeyDictionary

from pitbook.changes.placing import place
from pitbook.log.book import Book

_BUSY_SECONDS = 0.015
_QUIET_SECONDS = 0.05
_QUIET_AFTER_SECONDS = 10


class _Lookout:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._is_manned = False
        self._last = 0
        self._moved_at = time.monotonic()

    def wait_beyond(self, book: Book, number: int, deadline: float) -> int:
        # What it last saw may be from before a restore, so it is not taken on trust.
        if self._last > number:
            return self._look(book)
        with self._changed:
            self._changed.wait_for(
                lambda: self._last > number or not self._is_manned, deadline - time.monotonic()
            )
            if self._last > number or self._is_manned:
                return max(self._last, number)
            self._is_manned = True
        try:
            while True:
                is_quiet = time.monotonic() - self._moved_at > _QUIET_AFTER_SECONDS
                time.sleep(_QUIET_SECONDS if is_quiet else _BUSY_SECONDS)
                if (last := self._look(book)) != number or time.monotonic() >= deadline:
                    return last
        finally:
            with self._changed:
                self._is_manned = False
                self._changed.notify_all()

    def _look(self, book: Book) -> int:
        last = place(book)
        with self._changed:
            if last != self._last:
                self._last, self._moved_at = last, time.monotonic()
                self._changed.notify_all()
        return last


_lookouts: WeakKeyDictionary[Book, _Lookout] = WeakKeyDictionary()


def wait_beyond(book: Book, number: int, seconds: float) -> int:
    """The number of the last parcel, once that is not `number` or the time is up."""
    lookout = _lookouts.setdefault(book, _Lookout())
    return lookout.wait_beyond(book, number, time.monotonic() + seconds)
