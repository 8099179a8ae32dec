"""A round's events in the order of its replay, each marked with what amendments did to it."""

from typing import Literal, NamedTuple, cast

from pitbook_domain.book_events import CashierPaid, Enter, Insert, Replace, RoundAmended, Strike
from pitbook_domain.corrections import apply, place_of
from pitbook_domain.events import CardDealt, CardRevealed, Event, RoundEvent
from pitbook_domain.money import minor
from pitbook_domain.round.verdict import Values
from pitbook_domain.round.wording import Wording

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
    for event in recorded:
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


def tell(event: RoundEvent, wording: Wording, *, has_split: bool) -> str:
    """What an event says happened, in a sentence."""
    key = f"step.{event.type}"
    values: Values = {
        name: getattr(event, name)
        for name in ("box", "player", "card", "kind", *(("hand",) if has_split else ()))
        if hasattr(event, name)
    }
    if amount := getattr(event, "amount", None):
        values["amount"] = abs(minor(amount))
    if isinstance(event, CardDealt | CardRevealed) and event.to == "dealer":
        key += "_dealer"
    if isinstance(event, CardDealt) and (event.face_down or event.card is None):
        key += "_down"
    if isinstance(event, CashierPaid) and minor(event.amount) < 0:
        key += "_back"
    if event.type == "bet_placed" and values["kind"] != "main":
        key += "_side"
    return wording.say(key, values)
