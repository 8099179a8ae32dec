"""What a round's record lacks, and where among its events each piece belongs."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from pitbook_domain.cards import HIDDEN, count
from pitbook_domain.catalogue import Affects, types_of
from pitbook_domain.events import (
    BetPlaced,
    CardDealt,
    CardRevealed,
    Doubled,
    Hit,
    RoundEnded,
    RoundEvent,
    RoundVoided,
    Split,
)
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.fold import fold_at
from pitbook_domain.round.hands import must_draw
from pitbook_domain.round.play import Play

_PLAY = types_of(RoundEvent, Affects.PLAY)


class Piece(NamedTuple):
    kind: Literal["stake", "unnamed", "up_card", "cards", "dealer_cards", "end"]
    # The event that it follows, or None if it comes first. For an unnamed card, its own event.
    event: str | None
    # None for the dealer.
    box: int | None = None
    # Given where the box has split.
    hand: int | None = None


def missing_pieces(setup: Setup, events: Sequence[RoundEvent], *, is_held: bool) -> list[Piece]:
    """In the order of play. A round that is decided can lack only a stake."""
    if not events:
        return []
    stakes = list(_lost_stakes(fold_at(setup, events), events))
    if not (is_held or stakes):
        return []
    # A box without a stake takes no cards, which would hide whatever else it lacks.
    first = events[0]
    stand_ins = [
        BetPlaced(id="", at=first.at, table=first.table, round=first.round, box=box, amount="1")
        for box in (piece.box for piece in stakes)
        if box
    ]
    play = fold_at(setup, [*stand_ins, *events])
    pieces = [*stakes, *_of_hands(play, events), *_of_dealer(play, events, is_held)]
    return pieces if play.end else [*pieces, Piece("end", events[-1].id)]


def _lost_stakes(play: Play, events: Sequence[RoundEvent]) -> Iterator[Piece]:
    strays = (finding for finding in play.findings if finding.why == "no_stake")
    for box in sorted({int(stray.values["box"] or 1) for stray in strays} - play.boxes.keys()):
        yield Piece("stake", _before_first_card(events), box)


def _of_hands(play: Play, events: Sequence[RoundEvent]) -> Iterator[Piece]:
    for number, box in sorted(play.boxes.items()):
        for hand in box.hands:
            named = hand.number if len(box.hands) > 1 else None
            for place, event in hand.face_down.items():
                if hand.cards[place] == HIDDEN:
                    yield Piece("unnamed", event, number, named)
            if hand.awaits_card and not (hand.is_bust or hand.surrendered):
                calls = [e.id for e in events if _leads_to_a_card(e, number, hand.number)]
                after = calls[-1] if calls else _before_first_card(events)
                yield Piece("cards", after, number, named)


def _of_dealer(play: Play, events: Sequence[RoundEvent], is_held: bool) -> Iterator[Piece]:
    dealer = play.dealer
    lacks_up_card = dealer.face_down[:1] == [0] or _begins_face_down(dealer.events, events)
    lacks_up_card = lacks_up_card and len(dealer.cards) == 1
    if lacks_up_card:
        ids = [event.id for event in events]
        place = ids.index(dealer.events[0])
        yield Piece("up_card", ids[place - 1] if place else None)
    for card, event in zip(dealer.cards, dealer.events, strict=True):
        if card == HIDDEN:
            yield Piece("unnamed", event)
    is_unknown = HIDDEN in dealer.cards or len(dealer.cards) < 2
    if (is_held or not is_unknown) and (is_unknown or must_draw(count(dealer.cards), play.rules)):
        played = [event.id for event in _up_to_the_end(events) if event.type in _PLAY]
        yield Piece("dealer_cards", played[-1] if played else None)


def _begins_face_down(dealt_by: list[str], events: Sequence[RoundEvent]) -> bool:
    return any(isinstance(e, CardDealt) and e.face_down and [e.id] == dealt_by[:1] for e in events)


def _leads_to_a_card(event: RoundEvent, box: int, hand: int) -> bool:
    if isinstance(event, CardDealt):
        return event.to == "player" and box in event.box_numbers and event.hand <= hand
    return isinstance(event, Hit | Doubled | Split) and event.box == box and event.hand <= hand


def _before_first_card(events: Sequence[RoundEvent]) -> str | None:
    last = None
    for event in _up_to_the_end(events):
        if isinstance(event, CardDealt | CardRevealed):
            break
        last = event.id
    return last


def _up_to_the_end(events: Sequence[RoundEvent]) -> Iterator[RoundEvent]:
    for event in events:
        if isinstance(event, RoundEnded | RoundVoided):
            return
        yield event
