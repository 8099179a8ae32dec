"""Which opener and which closer enclose each day's count."""

from dataclasses import dataclass
from datetime import date, timedelta

from pitbook_domain.counts.timeline import (
    BEGINNING,
    END,
    Closer,
    Point,
    Timeline,
    day_of,
    is_closer,
    is_opener,
)
from pitbook_domain.events import ChipsCounted, Event, TableClosed, TableOpened

ONE_DAY = timedelta(days=1)


@dataclass
class Span:
    """The time that one count covers: after `start`, up to and with `end`."""

    day: date
    # The table's opening, or the closer of the day before. None if no chips were counted.
    opener: TableOpened | Closer | None
    closer: Closer | None
    start: Point
    end: Point = END


def spans_of(timeline: Timeline) -> list[Span]:
    """In order of day, and never overlapping. Between two of them the table was closed."""
    closers = {day_of(event): event for event in timeline.events if is_closer(event)}
    openers = _openers(timeline)
    spans: list[Span] = []
    for day in sorted(closers.keys() | openers.keys()):
        last = spans[-1] if spans else None
        spans.append(_span(timeline, day, openers.get(day), closers.get(day), last))
    if spans and (uncounted := _uncounted_start(timeline, spans[0])):
        spans.insert(0, uncounted)
    if unfinished := _unfinished(timeline, spans[-1] if spans else None):
        spans.append(unfinished)
    # A count that was keyed in after the next one began takes none of the next one's money.
    limit = END
    for span in reversed(spans):
        span.end = min(span.end, limit)
        span.start = limit = min(span.start, span.end)
    return spans


def _openers(timeline: Timeline) -> dict[date, TableOpened]:
    """Each day's first counted opening. It opens the count that next closes the table's chips."""
    marks: list[Event] = [
        event for event in timeline.events if is_opener(event) or is_closer(event)
    ]
    openers: dict[date, TableOpened] = {}
    counted_through = date.min
    for place, mark in enumerate(marks):
        if not isinstance(mark, TableOpened):
            counted_through = max(counted_through, day_of(mark))
            continue
        earliest = day_of(mark) if place else date.min
        day = _next_closed_day(marks, place, earliest)
        if day is None and day_of(mark) == counted_through and _closes_later(marks, place):
            continue
        if day is None:
            openers.setdefault(max(day_of(mark), counted_through + ONE_DAY), mark)
        elif day > counted_through:
            openers.setdefault(day, mark)
    return openers


def _next_closed_day(marks: list[Event], place: int, earliest: date) -> date | None:
    for later in range(place + 1, len(marks)):
        if isinstance(marks[later], TableOpened):
            break
        if day_of(marks[later]) >= earliest:
            return day_of(marks[later])
    return None


def _closes_later(marks: list[Event], place: int) -> bool:
    day = day_of(marks[place])
    return any(is_closer(later) and day_of(later) == day for later in marks[place + 1 :])


def _span(
    timeline: Timeline,
    day: date,
    opening: TableOpened | None,
    closer: Closer | None,
    last: Span | None,
) -> Span:
    end = timeline.point(closer) if closer else END
    carried = last.closer if last else None
    if opening and not (carried and _stayed_open(timeline, carried, opening)):
        return Span(day, opening, closer, timeline.point(opening), end)
    if carried:
        return Span(day, carried, closer, timeline.point(carried), end)
    if last is None:
        return Span(day, None, closer, BEGINNING, end)
    # The day before has an opener alone, so nothing is known of the chips since then.
    return Span(day, None, closer, end, end)


def _stayed_open(timeline: Timeline, count: Closer, opening: TableOpened) -> bool:
    """Whether play went on after a count, so that the opening only broke into the next day."""
    start, end = timeline.point(count), timeline.point(opening)
    return isinstance(count, ChipsCounted) and start < end and timeline.traded(start, end)


def _uncounted_start(timeline: Timeline, first: Span) -> Span | None:
    """The days on which a table was open before its chips were ever counted."""
    for event in timeline.between(BEGINNING, first.start):
        if isinstance(event, TableOpened) and event.chips is None and day_of(event) < first.day:
            return Span(day_of(event), None, None, BEGINNING)
    return None


def _unfinished(timeline: Timeline, last: Span | None) -> Span | None:
    """The count that follows the last closer, if the table is open or has been since."""
    if last is None:
        return Span(day_of(timeline.events[0]), None, None, BEGINNING)
    if last.closer is None:
        return None
    since = timeline.between(last.end, END)
    doors = [event for event in since if isinstance(event, TableOpened | TableClosed)]
    reopening = next((event for event in doors if isinstance(event, TableOpened)), None)
    next_day = last.day + ONE_DAY
    closed_on_it = bool(doors) and isinstance(doors[0], TableClosed) and day_of(doors[0]) < next_day
    if isinstance(last.closer, ChipsCounted) and not closed_on_it:
        return Span(next_day, last.closer, None, last.end)
    if reopening is None:
        return None
    return Span(max(next_day, day_of(reopening)), last.closer, None, last.end)
