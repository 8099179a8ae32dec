"""A round's events in the order of its replay, each marked with what amendments did to it."""

from typing import Literal, NamedTuple, cast

from pitbook_domain.book_events import Enter, Insert, Replace, RoundAmended, Strike
from pitbook_domain.corrections import apply, place_of
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.round.order import in_order

How = Literal["replaced", "struck", "inserted", "entered"]


class Touch(NamedTuple):
    how: How
    by: RoundAmended
    # The event as it was before it was first replaced.
    original: Event | None = None


def story_of(recorded: list[RoundEvent]) -> tuple[list[RoundEvent], dict[str, Touch]]:
    """The corrected events, with struck ones left in their place and amendments in theirs."""
    events: list[Event] = []
    touched: dict[str, Touch] = {}
    for event in in_order(recorded):
        if isinstance(event, RoundAmended):
            _amend(event, events, touched)
        events.append(event)
    return cast("list[RoundEvent]", events), touched


def _amend(amendment: RoundAmended, events: list[Event], touched: dict[str, Touch]) -> None:
    for change in amendment.changes:
        match change:
            case Strike():
                touched[change.event] = Touch("struck", amendment)
                continue
            case Replace() if (place := place_of(change.event, events)) is not None:
                earlier = touched.get(change.event)
                original = earlier.original if earlier and earlier.original else events[place]
                touched[change.event] = Touch("replaced", amendment, original)
            case Insert():
                touched[change.inserted.id] = Touch("inserted", amendment)
            case Enter():
                touched |= {event.id: Touch("entered", amendment) for event in change.events}
        apply(change, events, amendment.seq, {})
