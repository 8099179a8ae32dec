"""Events as amendments have corrected them. The log keeps the originals; this is how it is read."""

from collections.abc import Iterable

from msgspec import structs

from pitbook_domain.book_events import (
    Change,
    Enter,
    Insert,
    Replace,
    RoundAmended,
    Strike,
    TableAmended,
)
from pitbook_domain.events import Event


def corrected(events: Iterable[Event]) -> list[Event]:
    """The events with every amendment among them applied, and the amendments left out.

    A replaced event keeps its id and `seq`. An inserted one has the `seq` of its amendment.
    """
    standing: list[Event] = []
    for event in events:
        if isinstance(event, RoundAmended | TableAmended):
            for change in event.changes:
                apply(change, standing, event.seq)
        else:
            standing.append(event)
    return standing


def apply(change: Change, events: list[Event], seq: int) -> None:
    """Make one change to a list of events. A change that names none of them does nothing."""
    match change:
        case Enter():
            events.extend(structs.replace(event, seq=seq) for event in change.events)
        case Replace() if (place := place_of(change.event, events)) is not None:
            events[place] = structs.replace(change.corrected, seq=events[place].seq)
        case Strike() if (place := place_of(change.event, events)) is not None:
            del events[place]
        case Insert() if (place := place_of(change.after, events)) is not None:
            events.insert(place + 1, structs.replace(change.inserted, seq=seq))


def place_of(event_id: str, events: list[Event]) -> int | None:
    # From the end, because a correction nearly always names a recent event.
    for place in range(len(events) - 1, -1, -1):
        if events[place].id == event_id:
            return place
    return None
