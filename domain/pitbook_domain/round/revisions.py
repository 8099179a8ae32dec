"""The events at which a round's money may have to be read anew.

The ledger only ever adds. So a round is posted in stages, each under the verdict that stood during
it, and the event that starts a stage posts the difference from the stage before.
"""

from collections.abc import Container, Iterator, Sequence
from math import inf
from operator import attrgetter
from typing import NamedTuple

from msgspec import structs

from pitbook_domain import events as sent
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.judge import is_open
from pitbook_domain.round.order import breaks_the_count, counted

# Each stage is judged, so this bound keeps a round's cost linear in its events.
MAX_REVISIONS = 32

PAYMENTS = frozenset(kinds_of(RoundEvent, Affects.PAYMENT))
_RULINGS = frozenset(kinds_of(RoundEvent, Affects.HISTORY))
_ENDS = frozenset(kinds_of(RoundEvent, Affects.END))
# These can change who holds a box, and so whose a payment was that named no player.
_SEATING = frozenset((sent.BetPlaced, sent.BetWithdrawn))
# These can show that a hand had bust, or had a blackjack, when it doubled or split.
_SHOWING = _ENDS | {sent.CardRevealed}
_SECOND_STAKES = frozenset((sent.Doubled, sent.Split))
# Until a round's end is settled, only these and face-down cards bear on what is a revision.
_TELLING = PAYMENTS | _RULINGS | _SEATING | _SHOWING | _SECOND_STAKES
_order_of = attrgetter("order")
_NONE: frozenset[type] = frozenset()


class Revision(NamedTuple):
    event: RoundEvent
    # The last that the bound allows: further play is posted when the round ends or is amended.
    is_last: bool = False


def revisions_of(events: Sequence[RoundEvent], settled: Container[int] = ()) -> list[Revision]:
    """Few rounds have any. `settled` has each `seq` through which an end was settled."""
    revisions = _revisions_of_play(events, settled)
    if any(map(_order_of, events)):
        both = {
            revision.event.seq: revision
            for revision in sorted([*revisions, *_revisions_of_order(events)], key=_place)
        }
        # Once either bound is reached, nothing tells any longer which events are revisions.
        last = min((seq for seq, revision in both.items() if revision.is_last), default=inf)
        revisions = [Revision(revision.event, seq >= last) for seq, revision in both.items()]
    return revisions


def bears_on_verdict(event: RoundEvent) -> bool:
    """A payment does only where it is counted, since it may then open or fill a gap."""
    return type(event) not in PAYMENTS or event.order is not None


def _place(revision: Revision) -> tuple[int, bool]:
    return revision.event.seq, revision.is_last


def _revisions_of_order(events: Sequence[RoundEvent]) -> Iterator[Revision]:
    """Each event that is not the next in its sender's count, and the one that breaks the count."""
    broken = next((place for place, e in enumerate(events) if breaks_the_count(e)), len(events))
    highest, has_end, was_whole = 0, False, False
    left = flips = MAX_REVISIONS
    for count, event in enumerate(counted(events[:broken]), 1):
        is_next = event.order == highest + 1
        highest, has_end = max(highest, event.order or 0), has_end or type(event) in _ENDS
        is_whole = has_end and count == highest
        if is_whole != was_whole and not (is_next and left):
            flips, left = flips - 1, 0
            yield Revision(event, is_last=is_whole and flips <= 0)
            if is_whole and flips <= 0:
                break
        elif left and not is_next:
            left -= 1
            yield Revision(event, is_last=not left)
        was_whole = is_whole
    if 0 < broken < len(events):
        yield Revision(events[broken])


def _revisions_of_play(events: Sequence[RoundEvent], settled: Container[int]) -> list[Revision]:
    revisions: list[Revision] = []
    revising, left, judged = _NONE, MAX_REVISIONS, 0
    # Whether a second stake has come, a player's face-down card, or both.
    seen: set[bool] = set()
    has_payment = has_currency = False
    for event in events if settled else _telling(events):
        kind = type(event)
        if type(event) is sent.BetPlaced and event.currency is not None:
            # From now on, who is seated also says which currency a payment was in.
            has_currency = True
            revising |= _SEATING if left and has_payment else _NONE
        if kind in _RULINGS:
            revisions.append(Revision(event))
            revising, left = _SEATING | _SHOWING, MAX_REVISIONS
        elif kind in PAYMENTS:
            has_payment = True
            depends_on_seats = has_currency or getattr(event, "player", None) is None
            revising |= _SEATING if left and depends_on_seats else _NONE
            if event.order is None:
                continue
            if judged in settled:
                revisions.append(Revision(event))
        elif kind in _ENDS:
            if kind in revising or judged in settled:
                revisions.append(Revision(event))
            revising, left = _NONE, 0
        elif kind in revising:
            left -= 1
            revisions.append(Revision(event, is_last=not left))
            revising = revising if left else _ENDS
        elif judged in settled:
            # The judge may have changed since, and a late event has the round judged again.
            revisions.append(Revision(event))
        elif kind in _SECOND_STAKES or _is_players_secret(event):
            seen.add(kind in _SECOND_STAKES)
            revising |= _SHOWING if left and len(seen) > 1 else _NONE
        judged = event.seq
    return revisions


def _telling(events: Sequence[RoundEvent]) -> list[RoundEvent]:
    return [e for e in events if type(e) in _TELLING or (type(e) is sent.CardDealt and e.face_down)]


def as_posted(dossier: Dossier, revision: Revision | None) -> Dossier:
    """What the ledger follows of a round that has no end. Nearly always, the dossier itself."""
    if revision is not None and revision.is_last:
        kept = [
            event if event.seq <= revision.event.seq else structs.replace(event, order=None)
            for event in dossier.events
            if event.seq <= revision.event.seq or type(event) in PAYMENTS
        ]
        dossier = structs.replace(dossier, events=kept)
    if dossier.abandoned and any(map(_is_players_secret, dossier.events)):
        # Being left shows its cards, but is no event of its own on which to post a difference.
        in_play = structs.replace(dossier, abandoned=None)
        return in_play if is_open(as_amended(in_play)) else dossier
    return dossier


def _is_players_secret(event: RoundEvent) -> bool:
    return type(event) is sent.CardDealt and event.face_down and event.to == "player"
