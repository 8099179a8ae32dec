"""What staff did, put into words for the PDF: the dispute, and each amendment."""

from collections.abc import Iterator
from typing import assert_never

import msgspec
from pitbook_domain.round.wording import Wording

from pitbook.amendments import record
from pitbook.evidence.layout import Facts, Part, amount, facts, time
from pitbook.evidence.phrases import AMENDMENT_TITLES, DISPUTE_OUTCOMES, FAULTS, FIELDS
from pitbook.integrity.pack import Link, Pack, PackedRound
from pitbook.words import Words
from pitbook_domain import book_events as changes
from pitbook_domain.corrections import corrected
from pitbook_domain.events import BOOK_FIELDS, Event, RoundEvent
from pitbook_domain.round.amended import amendments_of, before
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.story import tell

_SUITS = str.maketrans({"S": "♠", "H": "♥", "D": "♦", "C": "♣", "T": "10"})


def dispute_section(pack: Pack, words: Words) -> Part | None:
    if not pack.dispute_events:
        return None
    opened, *later = pack.dispute_events
    claim = opened.body
    resolved = next((link for link in later if link.type == "dispute_resolved"), None)
    outcome = facts((words.say("Outcome"), words.say(DISPUTE_OUTCOMES["open"])))
    if resolved:
        fault = resolved.body["fault"]
        outcome = facts(
            (words.say("Outcome"), words.say(DISPUTE_OUTCOMES[resolved.body["outcome"]])),
            (words.say("Whose fault"), fault and words.say(FAULTS[fault])),
            (words.say("Reason"), _text(pack, resolved.body["reason"], words)),
            (words.say("Resolved by"), _who_when(resolved, words)),
        )
    claimed = claim["amount"] and f"{amount(words, claim['amount'])} {claim['currency']}"
    return {
        "claim": _text(pack, claim["claim"], words),
        "facts": facts(
            (words.say("About"), time(words, claim["at"])),
            (words.say("Amount claimed"), claimed),
            (words.say("Box"), claim["box"]),
            (words.say("Player"), claim["player"]),
            (words.say("Supervisor"), claim["supervisor"]),
            (words.say("Video"), claim["video"]),
            (words.say("Taken by"), _who_when(opened, words)),
        ),
        "notes": [
            (_who_when(link, words), _text(pack, link.body["note"], words))
            for link in later
            if link.type == "dispute_noted"
        ],
        "outcome": outcome,
    }


def amendment_sections(pack: Pack, words: Words) -> Iterator[Part]:
    decisions = {
        record.APPROVED: ("approved", words.say("Approved by")),
        record.REJECTED: ("rejected", words.say("Rejected by")),
    }
    for proposed in (link for link in pack.amendment_events if link.type == record.PROPOSED):
        status = "proposed"
        told: Facts = [(words.say("Reason"), _text(pack, proposed.body["reason"], words))]
        for packed in pack.rounds:
            told += _effects(packed, proposed.topic, words)
        told.append((words.say("Proposed by"), _who_when(proposed, words)))
        for link in pack.amendment_events:
            if link.topic == proposed.topic and link.type in decisions:
                status, label = decisions[link.type]
                told.append((label, _who_when(link, words)))
                if reason := link.body.get("reason"):
                    told.append((words.say("Reason"), _text(pack, reason, words)))
        yield {"title": words.say(AMENDMENT_TITLES[status], id=proposed.topic), "facts": told}


def _effects(packed: PackedRound, amendment_id: str | None, words: Words) -> Facts:
    dossier, told = packed.dossier, []
    for amendment in amendments_of(dossier):
        if amendment.amendment == amendment_id:
            earlier = before(dossier, amendment.seq)
            standing = {event.id: event for event in corrected(earlier.events)}
            made = [_change(each, standing, dossier.setup, words) for each in amendment.changes]
            if amendment.setup and not made:
                made = [words.say("The table’s rules or dealer are corrected.")]
            told += [(words.say("Change"), change) for change in made]
            was, now = (_owed(packed, before(dossier, amendment.seq + n), words) for n in (0, 1))
            told.append((words.say("Effect"), _effect(dossier.round, was, now, words)))
    return told


def _effect(round: str, was: str, now: str, words: Words) -> str:
    if was == now:
        return words.say("Round {round} still owes {after}.", round=round, after=now)
    return words.say(
        "Round {round} owed {before}, and then {after}.", round=round, before=was, after=now
    )


def _change(
    change: changes.RoundChange, standing: dict[str, Event], setup: Setup, words: Words
) -> str:
    def told(event: Event | None) -> str:
        wording = Wording(words.language, setup.currency)
        return tell(event, wording, has_split=False) if isinstance(event, RoundEvent) else ""

    match change:
        case changes.Replace(event=name):
            fields = ", ".join(_differences(standing.get(name), change.corrected, words))
            return words.say("Event {event}: {fields}.", event=name, fields=fields)
        case changes.Strike(event=name):
            struck = told(standing.get(name))
            return words.say("Event {event} is struck out. {told}", event=name, told=struck)
        case changes.Insert(after=name):
            added = told(change.inserted)
            return words.say("Added after event {event}: {told}", event=name, told=added)
        case changes.Enter():
            number = len(change.events)
            return words.say("The round is entered, with {number} events.", number=number)
        case changes.Adjust():
            return words.say(
                "What box {box} is owed is adjusted by {amount}.",
                box=change.box,
                amount=amount(words, change.amount),
            )
        case changes.Void():
            return words.say("The round is void: each bet is owed its stake.")
        case changes.Refund():
            return words.say("Each bet is owed at least its stake.")
    assert_never(change)


def _differences(was: Event | None, now: Event, words: Words) -> Iterator[str]:
    old, new = (msgspec.structs.asdict(event) if event else {} for event in (was, now))
    for name in new | old:
        if name not in BOOK_FIELDS and old.get(name) != new.get(name):
            values = (_value(name, each.get(name), words) for each in (old, new))
            yield f"{words.say(FIELDS[name]) if name in FIELDS else name} {' → '.join(values)}"


def _value(name: str, value: object, words: Words) -> str:
    if value is None or name == "amount":
        return amount(words, value)
    return str(value).translate(_SUITS) if name == "card" else str(value)


def _owed(packed: PackedRound, then: Dossier, words: Words) -> str:
    """By the verdict that the book stored for the round as it stood then."""
    reckoning = packed.as_settled(then) if then.events else None
    if reckoning and not reckoning.verdict.is_decided:
        return words.say("(undecided)")
    owed = sum(bet.owed or 0 for bet in reckoning.bets) if reckoning else 0
    return amount(words, then.setup.unit.write(owed))


def _text(pack: Pack, digest: str, words: Words) -> str:
    kept = pack.texts[digest]
    return kept.text if kept else words.say("(This text has been redacted.)")


def _who_when(link: Link, words: Words) -> str:
    return words.say("{by}, {at}", by=link.sender, at=time(words, link.recorded_at))
