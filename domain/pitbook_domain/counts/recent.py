"""A table's last few days, cut off at a closer so that they can be counted by themselves.

The days after the cut post the same with or without the days before it. So an event that falls
after the cut changes the legs of these few days exactly as it changes those of the whole table.
"""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from msgspec import structs

from pitbook_domain.book_events import TableAmended
from pitbook_domain.counts.tally import COUNTED_KINDS
from pitbook_domain.counts.timeline import Timeline, day_of, is_closer, is_opener
from pitbook_domain.events import DropCounted, Event, TableOpened

# Enough for a drop that is counted after a long weekend.
_DAYS_KEPT = 4


class Recent(NamedTuple):
    # Of the closer at which they are cut off.
    day: date
    at: datetime
    # In order of arrival: that closer, the opening that stood then, and all that happened since.
    events: list[Event]

    def holds(self, event: Event) -> bool:
        """Whether a new event outside rounds leaves the days up to the cut alone."""
        if isinstance(event, TableAmended) or event.at <= self.at:
            return False
        return not _names_its_day(event) or day_of(event) > self.day


def recent_of(events: Sequence[Event]) -> Recent | None:
    """Of events as amended, in order of arrival. None where no clean cut can be made."""
    days = sorted({day_of(event) for event in events if is_closer(event)})
    if len(days) <= _DAYS_KEPT:
        return None
    day, counted = days[-_DAYS_KEPT - 1], [e for e in events if isinstance(e, COUNTED_KINDS)]
    timeline = Timeline(counted, lambda start, end: 0)
    ordered = timeline.events
    place = max(n for n, event in enumerate(ordered) if is_closer(event) and day_of(event) == day)
    before, after = ordered[: place + 1], ordered[place + 1 :]
    openings = [event for event in before if isinstance(event, TableOpened)]
    if not openings or not _is_clean(day, before, after):
        return None
    kept = {event.id for event in (openings[-1], ordered[place], *after)}
    # An inserted event takes its place from those around it, which may not be kept.
    own = [structs.replace(e, seq=timeline.point(e).seq) for e in counted if e.id in kept]
    return Recent(day, ordered[place].at, own)


def _is_clean(day: date, before: Sequence[Event], after: Sequence[Event]) -> bool:
    """Whether each opener, closer and drop is on the side of the cut that its day belongs to."""
    closers = [event for event in before if is_closer(event) and day_of(event) == day]
    return (
        all(day_of(e) <= day for e in before if is_opener(e) or _names_its_day(e))
        and all(date.fromisoformat(closer.gaming_day) >= day for closer in closers)
        and all(day_of(event) > day for event in after if is_closer(event))
    )


def _names_its_day(event: Event) -> bool:
    return isinstance(event, DropCounted) or is_closer(event)
