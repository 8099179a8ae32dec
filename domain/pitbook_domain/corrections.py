"""Events as amendments have corrected them. The log keeps the originals; this is how it is read."""

from bisect import bisect_right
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
    return _correct(events, {})


def positioned(events: Iterable[Event]) -> list[tuple[int, Event]]:
    """The corrected events, each with the position in its stream at which it takes effect."""
    positions: dict[str, int] = {}
    return [(positions.get(event.id, event.seq), event) for event in _correct(events, positions)]


def _correct(events: Iterable[Event], positions: dict[str, int]) -> list[Event]:
    standing: list[Event] = []
    for event in events:
        if isinstance(event, RoundAmended | TableAmended):
            for change in event.changes:
                apply(change, standing, event.seq, positions)
        else:
            standing.append(event)
    return standing


def apply(change: Change, events: list[Event], seq: int, positions: dict[str, int]) -> None:
    """Make one change to a list of events. `positions` has those of the events inserted so far."""
    match change:
        case Enter():
            events.extend(structs.replace(event, seq=seq) for event in change.events)
        case Replace() if (place := place_of(change.event, events)) is not None:
            events[place] = structs.replace(change.corrected, seq=events[place].seq)
        case Strike() if (place := place_of(change.event, events)) is not None:
            del events[place]
        case Insert() if (place := _place_after(change, events, positions)) is not None:
            anchor = events[max(place - 1, 0)] if events else change.inserted
            positions[change.inserted.id] = change.after_seq or positions.get(anchor.id, anchor.seq)
            events.insert(place, structs.replace(change.inserted, seq=seq))


def _place_after(change: Insert, events: list[Event], positions: dict[str, int]) -> int | None:
    """Outside rounds, the list may lack the event that it follows: its position then serves."""
    if change.first:
        return 0
    place = place_of(change.after, events)
    if place is not None:
        return place + 1
    if not change.after_seq:
        return None
    return bisect_right(events, change.after_seq, key=lambda e: positions.get(e.id, e.seq))


def named_by(changes: Iterable[Change]) -> set[str]:
    """The ids of the events that changes replace, strike, insert or insert after."""
    ids = set()
    for change in changes:
        if isinstance(change, Replace | Strike):
            ids.add(change.event)
        elif isinstance(change, Insert):
            ids |= {change.after, change.inserted.id}
    return ids


def place_of(event_id: str, events: list[Event]) -> int | None:
    # From the end, because a correction nearly always names a recent event.
    for place in range(len(events) - 1, -1, -1):
        if events[place].id == event_id:
            return place
    return None
