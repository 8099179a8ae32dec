"""A sender's own count of a round's events, which settles their order however they arrive."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from pitbook_domain.book_events import Insert, RoundAmended
from pitbook_domain.events import BetPlaced, PayoutMade, RoundEvent


class Gap(NamedTuple):
    # The first number that is missing, and the event that follows it.
    number: int
    event: str


def counted(events: Sequence[RoundEvent]) -> list[RoundEvent]:
    """The events that `order` sorts, as they arrived. None, unless all of the play has it.

    The count stops at a number that comes again, and at an amendment that inserts an event.
    """
    if events and events[0].order is None and type(events[0]) is BetPlaced:
        return []
    found: dict[int, RoundEvent] = {}
    for event in events:
        if event.order is not None:
            if event.order in found:
                break
            found[event.order] = event
        elif _inserted_by(event):
            break
        elif breaks_the_count(event):
            return []
    return list(found.values())


def breaks_the_count(event: RoundEvent) -> bool:
    """Payouts may come from another system than the play, so they need no number."""
    return event.order is None and event.is_sent and type(event) is not PayoutMade


def in_order(events: list[RoundEvent]) -> list[RoundEvent]:
    """Those that are counted, by their number, and then the others as they arrived."""
    numbered = counted(events)
    if not numbered:
        return events
    ids = {event.id for event in numbered}
    return sorted(numbered, key=attrgetter("order")) + [e for e in events if e.id not in ids]


def first_gap(events: Sequence[RoundEvent]) -> Gap | None:
    """Each event that an amendment inserts stands in for one that is missing."""
    numbered = sorted(counted(events), key=attrgetter("order"))
    if not numbered:
        return None
    missing = (numbered[-1].order or 0) - len(numbered)
    if missing <= sum(map(_inserted_by, events)):
        return None
    return next(Gap(n, event.id) for n, event in enumerate(numbered, 1) if event.order != n)


def _inserted_by(event: RoundEvent) -> int:
    changes = event.changes if type(event) is RoundAmended else ()
    return sum(isinstance(change, Insert) for change in changes)
