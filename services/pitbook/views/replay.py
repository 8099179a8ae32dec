"""A round step by step: each event, the table after it, inferred moves, and where faults lie."""

from collections import defaultdict
from typing import Any, NamedTuple

import msgspec

from pitbook.views.answers import FindingAnswer, ReplayStep, StepAmended
from pitbook.views.felt import Felt
from pitbook.views.rounds import describe_finding
from pitbook.views.wording import Wording, tell
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.cards import HIDDEN
from pitbook_domain.events import CardDealt, Event, RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.secrecy import unfinished_cards
from pitbook_domain.round.story import Touch, story_of


class Replay(NamedTuple):
    steps: list[ReplayStep]
    total: int


def replay(reckoning: Reckoning, lang: str = "en", start: int = 0, limit: int = 1000) -> Replay:
    """Steps `start` to `start + limit` of the round as amended."""
    events, touched = story_of(reckoning.dossier.events)
    standing = as_amended(reckoning.dossier).events
    if reckoning.verdict.hides_cards:
        events, standing = list(map(masked, events)), list(map(masked, standing))
    elif reckoning.verdict.reuse and (cards := unfinished_cards(reckoning)):
        ids = {card.id for card in (*cards.in_play, *cards.afterwards)}
        events, standing = (
            [masked(e) if e.id in ids else e for e in s] for s in (events, standing)
        )
    wording = Wording(lang, reckoning.setup.unit)
    table = Felt(reckoning, standing, wording)
    faults = _faults_by_event(reckoning, events, wording)
    steps = []
    for number, event in enumerate(events[: start + limit]):
        touch = touched.get(event.id)
        inferred = [] if touch and touch.how == "struck" else table.play_out(event)
        if number >= start:
            box = table.play.boxes.get(getattr(event, "box", 0))
            step: ReplayStep = {
                "step": number + 1,
                "seq": touch.by.seq if touch and touch.how != "struck" else event.seq,
                "event": show_event(event),
                "text": tell(event, wording, has_split=box is not None and len(box.hands) > 1),
                "amended": _show_touch(touch) if touch else None,
                "inferred": inferred,
                "findings": faults.get(event.id, []),
                "table": table.shown(),
            }
            steps.append(step)
    return Replay(steps, len(events))


def show_event(event: Event) -> dict[str, Any]:
    """An event as its sender would write it. Mask it first if its round is open."""
    shown: dict[str, Any] = msgspec.to_builtins(event)
    if isinstance(event, RoundAmended):
        shown["changes"] = [{"op": change.op} for change in event.changes]
    for name in ("v", "gaming_day", "salt", "seq", "setup", "impossible", "dealt", "began"):
        shown.pop(name, None)
    if isinstance(event, CardDealt) and event.card is None:
        shown["card"] = HIDDEN
    return shown


def _show_touch(touch: Touch) -> StepAmended:
    original = show_event(touch.original) if touch.original else None
    return {"how": touch.how, "amendment": touch.by.amendment, "original": original}


def _faults_by_event(
    reckoning: Reckoning, events: list[RoundEvent], wording: Wording
) -> dict[str, list[FindingAnswer]]:
    """A finding whose event is not the round's own, such as a burned card, goes on the last."""
    own = {event.id for event in events}
    faults = defaultdict(list)
    for finding in reckoning.findings:
        event = finding.event if finding.event in own else events[-1].id
        faults[event].append(describe_finding(finding, wording))
    return faults
