"""What staff did, put into words for the PDF: the dispute, and each amendment."""

from collections.abc import Iterator, Sequence
from typing import assert_never

import msgspec

from pitbook.amendments import record
from pitbook.evidence.voice import Voice
from pitbook.integrity.pack import Link, Pack
from pitbook_domain import book_events as changes
from pitbook_domain.corrections import corrected
from pitbook_domain.events import BOOK_FIELDS, Event, RoundEvent
from pitbook_domain.money import write_amount
from pitbook_domain.round.amended import amendments_of, before
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.reckoning import Reckoning, reckon
from pitbook_domain.round.story import tell
from pitbook_domain.round.view import Json

_SUITS = str.maketrans({"S": "♠", "H": "♥", "D": "♦", "C": "♣", "T": "10"})
_DECISIONS = {record.APPROVED: "approved", record.REJECTED: "rejected"}


def dispute_section(pack: Pack, say: Voice) -> Json | None:
    if not pack.dispute_events:
        return None
    opened, *later = pack.dispute_events
    claim = opened.body
    resolved = next((link for link in later if link.type == "dispute_resolved"), None)
    outcome = say.facts(outcome=say("dispute.open"))
    if resolved:
        fault = resolved.body["fault"]
        outcome = say.facts(
            outcome=say(f"dispute.{resolved.body['outcome']}"),
            fault=fault and say(f"fault.{fault}"),
            reason=_text(pack, resolved, "reason", say),
            resolved=_who_when(resolved, say),
        )
    return {
        "claim": _text(pack, opened, "claim", say),
        "facts": say.facts(
            about=say.moment(claim["at"]),
            amount=claim["amount"] and f"{say.amount(claim['amount'])} {claim['currency']}",
            **{name: claim[name] for name in ("box", "player", "supervisor", "video")},
            opened=_who_when(opened, say),
        ),
        "notes": [
            (_who_when(link, say), _text(pack, link, "note", say))
            for link in later
            if link.type == "dispute_noted"
        ],
        "outcome": outcome,
    }


def amendment_sections(pack: Pack, reckonings: Sequence[Reckoning], say: Voice) -> Iterator[Json]:
    for proposed in (link for link in pack.amendment_events if link.type == record.PROPOSED):
        status = "proposed"
        facts = say.facts(reason=_text(pack, proposed, "reason", say))
        for reckoning in reckonings:
            facts += _effects(reckoning.dossier, proposed.topic, say)
        facts += say.facts(proposed=_who_when(proposed, say))
        for link in pack.amendment_events:
            if link.topic == proposed.topic and link.type in _DECISIONS:
                status = _DECISIONS[link.type]
                facts += say.facts(**{status: _who_when(link, say)})
                if link.body.get("reason"):
                    facts += say.facts(reason=_text(pack, link, "reason", say))
        yield {"title": say(f"amendment.{status}", id=proposed.topic), "facts": facts}


def _effects(dossier: Dossier, amendment_id: str | None, say: Voice) -> Iterator[tuple[str, str]]:
    for amendment in amendments_of(dossier):
        if amendment.amendment == amendment_id:
            earlier = before(dossier, amendment.seq)
            standing = {event.id: event for event in corrected(earlier.events)}
            for change in amendment.changes:
                yield say("label.change"), _change(change, standing, dossier, say)
            if amendment.setup and not amendment.changes:
                yield say("label.change"), say("change.setup")
            was, became = _owed(earlier, say), _owed(before(dossier, amendment.seq + 1), say)
            key = "amendment.no_effect" if was == became else "amendment.effect"
            effect = say(key, round=dossier.round, before=was, after=became)
            yield say("label.effect"), effect


def _change(
    change: changes.RoundChange, standing: dict[str, Event], dossier: Dossier, say: Voice
) -> str:
    def told(event: Event | None) -> str:
        wording = say.wording(dossier.setup.currency)
        return tell(event, wording, has_split=False) if isinstance(event, RoundEvent) else ""

    match change:
        case changes.Replace():
            fields = _differences(standing.get(change.event), change.corrected, say)
            return say("change.replace", event=change.event, fields=", ".join(fields))
        case changes.Strike():
            return say("change.strike", event=change.event, told=told(standing.get(change.event)))
        case changes.Insert():
            return say("change.insert", event=change.after, told=told(change.inserted))
        case changes.Enter():
            return say("change.enter", number=len(change.events))
        case changes.Adjust():
            return say("change.adjust", box=change.box, amount=say.amount(change.amount))
        case changes.Void() | changes.Refund():
            return say(f"change.{change.op}")
    assert_never(change)


def _differences(was: Event | None, now: Event, say: Voice) -> Iterator[str]:
    old, new = (msgspec.structs.asdict(event) if event else {} for event in (was, now))
    for name in new | old:
        if name not in BOOK_FIELDS and old.get(name) != new.get(name):
            values = (_value(name, each.get(name), say) for each in (old, new))
            yield f"{say.phrases.get(f'field.{name}', name)} {' → '.join(values)}"


def _value(name: str, value: object, say: Voice) -> str:
    if value is None:
        return "—"
    if name == "card":
        return str(value).translate(_SUITS)
    return say.amount(str(value)) if name == "amount" else str(value)


def _owed(dossier: Dossier, say: Voice) -> str:
    currency = dossier.setup.currency
    reckoning = reckon(dossier) if dossier.events else None
    if reckoning and not reckoning.verdict.is_decided:
        return say("amendment.undecided")
    owed = sum(bet.owed or 0 for bet in reckoning.bets) if reckoning else 0
    return say.amount(write_amount(owed, currency))


def _text(pack: Pack, link: Link, field: str, say: Voice) -> str:
    kept = pack.texts[link.body[field]]
    return kept.text if kept else say("redacted")


def _who_when(link: Link, say: Voice) -> str:
    return say("who_when", by=link.sender, at=say.moment(link.recorded_at))
