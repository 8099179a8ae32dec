"""Moving a later round's events out from under an id that a feed used twice."""

from typing import cast

from msgspec import Struct, structs

from pitbook_domain.amending.asked import AskedSeparate, ChangeError
from pitbook_domain.book_events import Correctable, Enter, Strike
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dossier import Mark, Setup
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.reuse import parted
from pitbook_domain.round.verdict import Reuse


class Separation(Struct):
    """The later round, as it will be entered under its own id."""

    round: str
    setup: Setup
    entered: Enter
    # The impossible cards of the round that stays, and of this one.
    impossible_left: tuple[Mark, ...]
    impossible: tuple[Mark, ...]

    @property
    def strikes(self) -> list[Strike]:
        # From the last, since an event is looked for from the end.
        return [Strike(event.id) for event in reversed(self.entered.events)]


def later_events(reckoning: Reckoning, change: AskedSeparate) -> list[RoundEvent]:
    """From the event that the change names, or else from where the judge saw a round begin."""
    events, seen = as_amended(reckoning.dossier).events, reckoning.verdict.reuse
    first = change.event or (seen.first if seen else None)
    if first is None:
        cause = Message("Nothing shows where another round begins. Give its first `event`.")
        raise ChangeError(1, cause, "event")
    if not any(event.id == first and event.is_sent for event in events[1:]):
        cause = Message(
            "No round can begin at {event}. Give a later event of this round.", event=quoted(first)
        )
        raise ChangeError(1, cause, "event")
    return parted(events, Reuse(first, 0))[1]


def separation_of(
    reckoning: Reckoning, later: list[RoundEvent], round: str, setup: Setup
) -> Separation:
    ids, marks = {event.id for event in later}, as_amended(reckoning.dossier).impossible
    if all(event.order for event in later):
        later = sorted(later, key=lambda event: event.order or 0)
    moved = [structs.replace(event, round=round, seq=0) for event in later]
    return Separation(
        round,
        setup,
        Enter(cast("list[Correctable]", moved)),
        tuple(mark for mark in marks if mark.event not in ids),
        tuple(mark for mark in marks if mark.event in ids),
    )
