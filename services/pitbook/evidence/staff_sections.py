"""What staff did, put into words for the PDF: the dispute, and each amendment."""

from collections import defaultdict
from collections.abc import Iterator
from typing import assert_never, cast

import msgspec

from pitbook.amendments.events import (
    AmendmentApproved,
    AmendmentProposed,
    AmendmentRejected,
    AmendmentWithdrawn,
)
from pitbook.disputes import events as disputes
from pitbook.disputes.wording import GOODWILL_DECIDED
from pitbook.evidence.layout import Facts, Part, amount, facts, time
from pitbook.evidence.phrases import AMENDMENT_TITLES, DISPUTE_OUTCOMES, FAULTS
from pitbook.evidence.stand_ins import Seat
from pitbook.integrity.pack import Link, Pack
from pitbook.views.stakes import with_stake_names
from pitbook.views.values import field_name, value_in_words
from pitbook.views.wording import Wording, tell
from pitbook.words import Words
from pitbook_domain import book_events as changes
from pitbook_domain.corrections import corrected
from pitbook_domain.events import BOOK_FIELDS, Event, RoundEvent
from pitbook_domain.round.amended import amendments_of, before
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import Reckoning


def dispute_section(pack: Pack, words: Words) -> Part | None:
    if not pack.dispute_events:
        return None
    first, *later = pack.dispute_events
    opened = cast("disputes.DisputeOpened", first.stored)
    about: disputes.AboutPlay = opened
    outcome = still_open = [(words.say("Outcome"), words.say(DISPUTE_OUTCOMES["open"]))]
    notes = []
    for link in later:
        match event := link.stored:
            case disputes.DisputeResolved():
                outcome = facts(
                    (words.say("Outcome"), words.say(DISPUTE_OUTCOMES[event.outcome])),
                    (words.say("Whose fault"), event.fault and words.say(FAULTS[event.fault])),
                    (words.say("Reason"), _text(pack, event.reason, words)),
                    (words.say("Resolved by"), _who_when(link, words)),
                )
            case disputes.DisputeReopened():
                why, was = _text(pack, event.reason, words), "; ".join(t for _, t in outcome)
                told = words.say("Reopened: {reason} (Before: {was}.)", reason=why, was=was)
                notes.append((_who_when(link, words), told))
                outcome = still_open
            case disputes.DisputeTied():
                was = " · ".join(filter(None, (about.table, about.round)))
                told = words.say("Round changed. It was about {place}.", place=was)
                notes.append((_who_when(link, words), told))
                about = event
            case _:
                notes.append((_who_when(link, words), _step(pack, event, words)))
    return {
        "claim": _text(pack, opened.claim, words),
        "facts": _claim(first, opened, about, words),
        "outcome": outcome,
        "notes": notes,
    }


def _step(pack: Pack, event: object, words: Words) -> str:
    match event:
        case disputes.DisputeNoted():
            return _text(pack, event.note, words)
        case disputes.DisputeAttached():
            return words.say("File attached: {name}", name=_text(pack, event.file_name, words))
        case disputes.GoodwillProposed():
            figure = f"{amount(words, event.amount)} {event.currency}"
            why = _text(pack, event.reason, words)
            return words.say("Goodwill of {amount} proposed: {reason}", amount=figure, reason=why)
        case disputes.GoodwillDecided():
            return words.say(GOODWILL_DECIDED[event.status])
        case disputes.GoodwillPaidOut():
            figure = f"{amount(words, event.amount)} {event.currency}"
            return words.say("Goodwill of {amount} paid", amount=figure)
    raise TypeError(f"No words for {type(event).__name__}.")


def amendment_sections(pack: Pack, words: Words) -> Iterator[Part]:
    reckonings = [packed.as_settled() for packed in pack.rounds]
    statuses: dict[str | None, str] = {}
    told: dict[str | None, Facts] = defaultdict(list)
    for link in pack.amendment_events:
        name, who_when = link.topic, _who_when(link, words)
        match event := link.stored:
            case AmendmentProposed():
                statuses[name] = "proposed"
                told[name].append((words.say("Reason"), _text(pack, event.reason, words)))
                for reckoning in reckonings:
                    told[name] += _effects(reckoning, name, words, pack.player)
                told[name].append((words.say("Proposed by"), who_when))
            case AmendmentApproved():
                statuses[name] = "approved"
                told[name].append((words.say("Approved by"), who_when))
            case AmendmentWithdrawn():
                statuses[name] = "withdrawn"
                told[name].append((words.say("Withdrawn by"), who_when))
            case AmendmentRejected():
                statuses[name] = "rejected"
                told[name] += facts(
                    (words.say("Rejected by"), who_when),
                    (words.say("Reason"), event.reason and _text(pack, event.reason, words)),
                )
    for name, status in statuses.items():
        yield {"title": words.say(AMENDMENT_TITLES[status], id=name), "facts": told[name]}


def _claim(
    link: Link, opened: disputes.DisputeOpened, about: disputes.AboutPlay, words: Words
) -> Facts:
    claimed = about.amount and f"{amount(words, about.amount)} {about.currency}"
    return facts(
        (words.say("About"), time(words, about.at)),
        (words.say("Amount claimed"), claimed),
        (words.say("Box"), about.box),
        (words.say("Player"), about.player),
        (words.say("Supervisor"), opened.supervisor),
        (words.say("Video"), opened.video),
        (words.say("Taken by"), _who_when(link, words)),
    )


def _effects(
    reckoning: Reckoning, amendment_id: str | None, words: Words, player: str | None
) -> Facts:
    dossier, told = reckoning.dossier, []
    seat = Seat(reckoning, player) if player else None
    for amendment in amendments_of(dossier):
        if amendment.amendment == amendment_id:
            earlier = before(dossier, amendment.seq)
            standing = {event.id: event for event in corrected(earlier.events)}
            made = [
                _change(each, standing, dossier.setup, words)
                for each in amendment.changes
                if seat is None or _is_seen(each, standing, seat)
            ]
            if amendment.setup and not made:
                made = [words.say("The table’s rules or dealer are corrected.")]
            told += [(words.say("Change"), change) for change in made]
            # What the whole round owes would count the stand-ins of one bettor's pack.
            if seat is None:
                was, now = (_owed(reckoning, amendment.seq + step, words) for step in (0, 1))
                told.append((words.say("Effect"), _effect(dossier.round, was, now, words)))
    return told


def _is_seen(change: changes.RoundChange, standing: dict[str, Event], seat: Seat) -> bool:
    was = standing.get(getattr(change, "event", ""))
    now = getattr(change, "corrected", None) or getattr(change, "inserted", None)
    return seat.sees(was) and seat.sees(now)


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
        wording = Wording(words.language, setup.unit)
        said = tell(event, wording, has_split=False) if isinstance(event, RoundEvent) else ""
        return with_stake_names(said, words)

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
            yield f"{field_name(name, words).lower()} {' → '.join(values)}"


def _value(name: str, value: object, words: Words) -> str:
    if value is None or name == "amount":
        return amount(words, value)
    return value_in_words(name, value, words)


def _owed(reckoning: Reckoning, seq: int, words: Words) -> str:
    status, owed = reckoning.standing_before(seq)
    if status and owed is None:
        return words.say("(undecided)")
    unit = reckoning.setup.unit
    if not reckoning.posting_units:
        return amount(words, unit.write(owed or 0))
    others = reckoning.owed_before(seq)
    sums = {unit: owed or 0} | {
        each: others.get(each, 0) for each in sorted({*reckoning.posting_units.values()})
    }
    return " + ".join(f"{amount(words, u.write(n))} {u.code}" for u, n in sums.items())


def _text(pack: Pack, digest: str, words: Words) -> str:
    if digest in pack.withheld:
        return words.say("(This text is left out, as it tells of another player.)")
    kept = pack.texts[digest]
    return kept.text if kept else words.say("(This text has been redacted.)")


def _who_when(link: Link, words: Words) -> str:
    return words.say("{by}, {at}", by=link.sender, at=time(words, link.recorded_at))
