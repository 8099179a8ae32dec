"""A shared table, whose feed shows every box's cards but only some of the bets."""

from collections.abc import Callable
from typing import Any

from pitbook_domain.events import BoxEvent, HandEvent
from pitbook_domain.round.hands import Hand
from pitbook_domain.round.play import Box, Play


def take_step(play: Play, event: BoxEvent, step: Callable[[Play, Any], None]) -> None:
    """A box with no stake is played, so that its cards show, but nothing it does is a fault."""
    box = play.boxes.get(event.box)
    if box is not None and box.bettors:
        step(play, event)
    elif isinstance(event, HandEvent):
        if box is None:
            play.boxes[event.box] = Box(event.box, [Hand()])
        found, held, played_on = len(play.findings), play.held, play.played_on
        step(play, event)
        # A first card also brings out the faults of the stakes, which name their own events.
        play.findings[found:] = [one for one in play.findings[found:] if one.event != event.id]
        play.held, play.played_on = held, played_on
