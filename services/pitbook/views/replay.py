"""A round step by step: each event, the table after it, inferred moves, and where faults lie."""

from collections import defaultdict
from typing import Any, NamedTuple

import msgspec

from pitbook.views.answers import ReplayStep, StepAmended
from pitbook.views.felt import Felt
from pitbook.views.rounds import describe_finding
from pitbook.views.wording import Wording, tell
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.cards import HIDDEN
from pitbook_domain.events import BOOK_FIELDS, BoxEvent, CardDealt, Event, HandEvent, RoundEvent
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.story import Touch, story_of
from pitbook_domain.round.verdict import Finding
from pitbook_domain.round.view import sheet_for, sheet_of

_OF_AN_AMENDMENT = ("setup", "impossible", "dealt", "began", "later_began")


class Replay(NamedTuple):
    steps: list[ReplayStep]
    total: int


def replay(
    reckoning: Reckoning,
    lang: str = "en",
    start: int = 0,
    limit: int = 1000,
    player: str | None = None,
) -> Replay:
    """Steps `start` to `start + limit` of the round as amended, or of one player's part in it."""
    events, touched = story_of(reckoning.dossier.events)
    standing = as_amended(reckoning.dossier).events
    if reckoning.verdict.hides_cards:
        events, standing = list(map(masked, events)), list(map(masked, standing))
    wording = Wording(lang, reckoning.setup.unit, reckoning.setup.payouts)
    table = Felt(reckoning, standing, wording, player)
    told, findings = events, reckoning.findings
    if player is not None:
        told = [own for event in events if (own := _as_seen_by(player, event, table))]
        findings = sheet_for(sheet_of(reckoning), player).findings
    faults = _faults_by_event(findings, told)
    steps, number = [], 0
    for event in events:
        if number >= min(start + limit, len(told)):
            break
        touch = touched.get(event.id)
        inferred = [] if touch and touch.how == "struck" else table.play_out(event)
        if player is not None and event.id != told[number].id:
            continue
        shown, number = told[number], number + 1
        if number > start:
            boxes = getattr(shown, "boxes", None) or [getattr(shown, "box", 0)]
            box = table.play.boxes.get(boxes[0])
            has_split = box is not None and len(box.hands) > 1
            step: ReplayStep = {
                "step": number,
                "seq": touch.by.seq if touch and touch.how != "struck" else event.seq,
                "event": show_event(shown),
                "text": tell(shown, wording, has_split=has_split, unit=table.unit_of(event)),
                "amended": _show_touch(touch) if touch else None,
                "inferred": inferred,
                "findings": [describe_finding(one, wording) for one in faults.get(event.id, ())],
                "table": table.shown(),
            }
            steps.append(step)
    return Replay(steps, len(told))


def _as_seen_by(player: str, event: RoundEvent, table: Felt) -> RoundEvent | None:
    """None for an event of another box, or for another bettor's money."""
    if not isinstance(event, BoxEvent) or getattr(event, "to", None) == "dealer":
        return event
    own = table.boxes or []
    if isinstance(event, CardDealt) and event.boxes:
        taking = [box for box in event.boxes if box in own]
        return msgspec.structs.replace(event, boxes=taking) if taking else None
    is_theirs = isinstance(event, HandEvent) or table.bettor_of(event) == player
    return event if event.box in own and is_theirs else None


def show_event(event: Event) -> dict[str, Any]:
    """An event as its sender would write it. Mask it first if its round is open."""
    shown: dict[str, Any] = msgspec.to_builtins(event)
    if isinstance(event, RoundAmended):
        shown["changes"] = [{"op": change.op} for change in event.changes]
    for name in (*BOOK_FIELDS, *_OF_AN_AMENDMENT):
        shown.pop(name, None)
    if isinstance(event, CardDealt) and event.card is None:
        shown["card"] = HIDDEN
    return shown


def _show_touch(touch: Touch) -> StepAmended:
    original = show_event(touch.original) if touch.original else None
    return {"how": touch.how, "amendment": touch.by.amendment, "original": original}


def _faults_by_event(findings: list[Finding], events: list[RoundEvent]) -> dict[str, list[Finding]]:
    """A finding whose event is not the round's own, such as a burned card, goes on the last."""
    own = {event.id for event in events}
    faults = defaultdict(list)
    for finding in findings if events else ():
        faults[finding.event if finding.event in own else events[-1].id].append(finding)
    return faults
