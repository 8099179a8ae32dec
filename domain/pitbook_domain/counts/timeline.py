"""A table's events outside rounds in the order in which they happened, and spans of that time."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple, TypeGuard

from pitbook_domain.events import ChipsBought, ChipsCounted, Event, TableClosed, TableOpened
from pitbook_domain.money import minor

Closer = ChipsCounted | TableClosed


class Point(NamedTuple):
    """When something happened. Events of one instant stand in the order of their arrival."""

    at: datetime
    seq: int


BEGINNING = Point(datetime.min.replace(tzinfo=UTC), 0)
END = Point(datetime.max.replace(tzinfo=UTC), 0)

# Stakes less table payouts after one point, up to and with another.
Play = Callable[[Point, Point], int]


class Timeline:
    def __init__(self, events: Sequence[Event], play: Play) -> None:
        self.play = play
        self._points: dict[str, Point] = {}
        # An inserted event has its amendment's `seq`, yet stands before the events that follow it.
        seq = max((event.seq for event in events), default=0)
        for event in reversed(events):
            seq = min(seq, event.seq)
            self._points[event.id] = Point(event.at, seq)
        self.events = sorted(events, key=self.point)

    def point(self, event: Event) -> Point:
        return self._points[event.id]

    def between(self, start: Point, end: Point) -> list[Event]:
        first, last = (bisect_right(self.events, p, key=self.point) for p in (start, end))
        return self.events[first:last]

    def bought(self, start: Point, end: Point) -> int:
        return sum(minor(e.amount) for e in self.between(start, end) if isinstance(e, ChipsBought))

    def traded(self, start: Point, end: Point) -> bool:
        return bool(self.bought(start, end) or self.play(start, end))


def is_opener(event: Event) -> TypeGuard[TableOpened]:
    return isinstance(event, TableOpened) and event.chips is not None


def is_closer(event: Event) -> TypeGuard[Closer]:
    return isinstance(event, Closer) and event.chips is not None


def chips_of(event: TableOpened | Closer) -> int:
    return minor(event.chips or "0")


def day_of(event: Event) -> date:
    """The day that an event names, or else the gaming day on which it happened."""
    return getattr(event, "day", None) or date.fromisoformat(event.gaming_day)
