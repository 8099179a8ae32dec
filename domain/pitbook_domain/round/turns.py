"""The events at which a round's money may have to be read anew.

The ledger only ever adds. So a round is posted in stages, each under the verdict that stood during
it, and the event that starts a stage posts the difference from the stage before.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

from msgspec import structs

from pitbook_domain import events as sent
from pitbook_domain.catalogue import Affects, kinds_of
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.judge import is_open

# Each stage is judged, so this bound keeps a round's cost linear in its events.
MAX_TURNS_OF_PLAY = 32

PAYMENTS = frozenset(kinds_of(RoundEvent, Affects.PAYMENT))
_RULINGS = frozenset(kinds_of(RoundEvent, Affects.HISTORY))
_ENDS = frozenset(kinds_of(RoundEvent, Affects.END))
# These can change who holds a box, and so whose a payment was that named no player.
_SEATING = frozenset((sent.BetPlaced, sent.BetWithdrawn))
# These can show that a hand had bust, or had a blackjack, when it doubled or split.
_SHOWING = _ENDS | {sent.CardRevealed}
_NONE: frozenset[type] = frozenset()


class Turn(NamedTuple):
    event: RoundEvent
    # The last that the bound allows: further play is posted when the round ends or is amended.
    is_last: bool = False


def turns_of(events: Sequence[RoundEvent], settled: Container[int] = ()) -> list[Turn]:
    """Few rounds have any. `settled` has each `seq` through which an end was settled."""
    turns: list[Turn] = []
    telling, left, has_face_down, judged = _NONE, MAX_TURNS_OF_PLAY, False, 0
    for event in events:
        kind = type(event)
        if kind in _RULINGS:
            turns.append(Turn(event))
            telling, left = _SEATING | _SHOWING, MAX_TURNS_OF_PLAY
        elif kind in PAYMENTS:
            if left and getattr(event, "player", None) is None:
                telling |= _SEATING
            continue
        elif kind in _ENDS:
            if kind in telling or judged in settled:
                turns.append(Turn(event))
            telling, left = _NONE, 0
        elif kind in telling:
            left -= 1
            turns.append(Turn(event, is_last=not left))
            telling = telling if left else _ENDS
        elif judged in settled:
            # The judge may have changed since, and a late event has the round judged again.
            turns.append(Turn(event))
        elif kind is sent.CardDealt:
            has_face_down = has_face_down or _is_players_secret(event)
        elif has_face_down and left and (kind is sent.Doubled or kind is sent.Split):
            telling |= _SHOWING
        judged = event.seq
    return turns


def as_posted(dossier: Dossier, turn: Turn | None) -> Dossier:
    """What the ledger follows of a round that has no end. Nearly always, the dossier itself."""
    if turn is not None and turn.is_last:
        kept = [e for e in dossier.events if e.seq <= turn.event.seq or type(e) in PAYMENTS]
        dossier = structs.replace(dossier, events=kept)
    if dossier.abandoned and any(map(_is_players_secret, dossier.events)):
        # Being left shows its cards, but is no event of its own on which to post a difference.
        in_play = structs.replace(dossier, abandoned=None)
        return in_play if is_open(as_amended(in_play)) else dossier
    return dossier


def _is_players_secret(event: RoundEvent) -> bool:
    return type(event) is sent.CardDealt and event.face_down and event.to == "player"
