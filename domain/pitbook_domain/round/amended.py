"""A round's dossier as its amendments have left it, and as it stood before each of them."""

from operator import attrgetter
from typing import NamedTuple, cast

from msgspec import structs

from pitbook_domain.book_events import Adjust, Enter, Refund, RoundAmended, Void
from pitbook_domain.corrections import corrected
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.money import minor
from pitbook_domain.round.dossier import Dossier, Mark, Setup
from pitbook_domain.round.order import counted, in_order
from pitbook_domain.round.verdict import Remedy


class Amended(NamedTuple):
    setup: Setup
    # Corrected, and without the amendments themselves.
    events: list[RoundEvent]
    impossible: tuple[Mark, ...]
    remedies: list[Remedy] | None
    # The event that shows play to be over, should the corrected events have no end.
    over_since: str | None


def amendments_of(dossier: Dossier) -> list[RoundAmended]:
    if RoundAmended not in map(type, dossier.events):
        return []
    return [event for event in dossier.events if type(event) is RoundAmended]


def as_amended(dossier: Dossier) -> Amended:
    setup, impossible = dossier.setup, dossier.impossible
    over_since = dossier.abandoned.event if dossier.abandoned else None
    amendments = amendments_of(dossier)
    events = in_order(dossier.events)
    if not amendments:
        return Amended(setup, events, impossible, None, over_since)
    for amendment in amendments:
        setup = amendment.setup or setup
        if amendment.impossible is not None:
            later = (mark for mark in dossier.impossible if mark.seq > amendment.seq)
            impossible = (*amendment.impossible, *later)
        # Only a void is accepted while a round is open.
        if over_since is None and any(not isinstance(c, Void) for c in amendment.changes):
            over_since = amendment.id
    events = cast("list[RoundEvent]", corrected(events))
    remedies = [remedy for amendment in amendments for remedy in _remedies(amendment)]
    return Amended(setup, events, impossible, remedies or None, over_since)


def before(dossier: Dossier, seq: int) -> Dossier:
    """The dossier as it stood just before `seq`. It has no events if the round came later."""
    pauses = tuple(pause for pause in dossier.pauses if pause.resumed < seq)
    unfinished = dossier.pauses[len(pauses) :]
    abandoned = unfinished[0].abandoned if unfinished else dossier.abandoned
    return structs.replace(
        dossier,
        events=[event for event in dossier.events if event.seq < seq],
        abandoned=abandoned if abandoned and abandoned.seq < seq else None,
        impossible=tuple(mark for mark in dossier.impossible if mark.seq < seq),
        pauses=pauses,
    )


def first_event(dossier: Dossier) -> Event:
    """The event that dates a round, at the time that amendments have given it.

    An entered round is dated by what was entered.
    """
    numbered = counted(dossier.events)
    first: Event = min(numbered, key=attrgetter("order")) if numbered else dossier.events[0]
    if type(first) is RoundAmended:
        entered = (c.events[0] for c in first.changes if isinstance(c, Enter) and c.events)
        first = next(entered, first)
    for amendment in amendments_of(dossier):
        if began := amendment.began:
            first = structs.replace(first, at=began.at, gaming_day=began.gaming_day)
    return first


def _remedies(amendment: RoundAmended) -> list[Remedy]:
    remedies = []
    for change in amendment.changes:
        match change:
            case Void():
                remedies.append(Remedy(amendment.seq, "void"))
            case Refund():
                remedies.append(Remedy(amendment.seq, "refund"))
            case Adjust(box, amount, player):
                remedies.append(Remedy(amendment.seq, "adjust", box, player, minor(amount)))
    return remedies
