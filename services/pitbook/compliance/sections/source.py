"""What a section reads its rows from: one gaming day, in one snapshot of the book."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import cached_property
from typing import Any, TypeVar

from pitbook.compliance.baseline import Baseline
from pitbook.compliance.thresholds import Thresholds, thresholds_on
from pitbook.log.book import Book
from pitbook.log.database import Connection

Found = TypeVar("Found")


@dataclass
class Source:
    book: Book
    connection: Connection
    day: date
    # That of the version before this one or, for a first version, of the last day reported.
    previous: Baseline | None = None
    # That of the first version that was issued after the day had ended.
    first_issued: Baseline | None = None
    # The rows are then read only to tell whether the day has moved.
    is_for_fingerprint: bool = False
    _found: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def start(self) -> datetime:
        return self.book.calendar.start_of(self.day)

    @property
    def end(self) -> datetime:
        return self.book.calendar.end_of(self.day)

    @cached_property
    def thresholds(self) -> Thresholds:
        return thresholds_on(self.connection, self.day, self.book.settings)

    def once(self, read: Callable[[Connection, date], Found]) -> Found:
        """For what several sections draw on."""
        if read not in self._found:
            self._found[read] = read(self.connection, self.day)
        found: Found = self._found[read]
        return found
