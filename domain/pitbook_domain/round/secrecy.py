"""Which face-down cards may still be in play, and a round as it may be seen while they are."""

from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import structs

from pitbook_domain.events import CardDealt, RoundEnded, RoundEvent, RoundVoided
from pitbook_domain.round.amended import as_amended
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.reuse import parted
from pitbook_domain.table import Move

# A round that its table seems to have left may still be on the felt for this long.
SECRET_FOR = timedelta(minutes=10)


class Unfinished(NamedTuple):
    """The face-down cards of a round that no end has followed."""

    # In the round's own play, where its verdict shows them.
    in_play: list[CardDealt]
    # Dealt after its end, or under an id that a later round took too.
    afterwards: list[CardDealt]
    secret_until: datetime


def unfinished_cards(reckoning: Reckoning) -> Unfinished | None:
    events, verdict = reckoning.dossier.events, reckoning.verdict
    if verdict.ended and not verdict.findings:
        return None
    first, later = as_amended(reckoning.dossier).events, list[RoundEvent]()
    if verdict.reuse:
        first, later = parted(first, verdict.reuse)
    place = next((n for n, event in enumerate(first) if _is_end(event)), len(first))
    in_play = _face_down(first) if place == len(first) else []
    afterwards = [card for some in (first[place:], later) for card in _with_no_end(some)]
    if verdict.reuse:
        # Events of the two rounds may have come mixed, so any of these may be the later one's.
        in_play, afterwards = [], in_play + afterwards
    if not (in_play or afterwards):
        return None
    last = max((event.at for event in events if event.is_sent), default=reckoning.at)
    return Unfinished(in_play, afterwards, last + SECRET_FOR)


def secret_cards(reckoning: Reckoning, now: datetime, moved: Move | None) -> set[str]:
    """By id. `moved` is the table's latest move."""
    if reckoning.verdict.hides_cards:
        return {card.id for card in _face_down(reckoning.dossier.events)}
    cards = unfinished_cards(reckoning)
    if cards is None:
        return set()
    if now < cards.secret_until:
        return {card.id for card in (*cards.in_play, *cards.afterwards)}
    return {card.id for card in cards.afterwards if not _has_moved_past(card, moved)}


def concealed(reckoning: Reckoning, secrets: set[str]) -> Reckoning:
    """With the same money, but with these cards masked, and nothing that follows from them."""
    if not secrets:
        return reckoning
    dossier, verdict = reckoning.dossier, reckoning.verdict
    dossier = structs.replace(
        dossier,
        events=[masked(event) if event.id in secrets else event for event in dossier.events],
        impossible=tuple(mark for mark in dossier.impossible if mark.event not in secrets),
    )
    if verdict.ended:
        # They came after its end, so only a finding can name them.
        findings = [f for f in verdict.findings if f.event not in secrets or "card" not in f.values]
        shown = structs.replace(verdict, findings=findings)
    else:
        seen = judge(dossier)
        shown = structs.replace(
            verdict, dealer=seen.dealer, hands=seen.hands, findings=seen.findings
        )
    findings = shown.findings + reckoning.findings[len(verdict.findings) :]
    return structs.replace(
        reckoning, dossier=dossier, verdict=shown, findings=findings, secrets=frozenset(secrets)
    )


def _has_moved_past(card: CardDealt, moved: Move | None) -> bool:
    return moved is not None and moved.seq > card.seq and moved.at >= card.at


def _is_end(event: RoundEvent) -> bool:
    return type(event) is RoundEnded or type(event) is RoundVoided


def _face_down(events: list[RoundEvent]) -> list[CardDealt]:
    return [event for event in events if type(event) is CardDealt and event.face_down]


def _with_no_end(events: list[RoundEvent]) -> list[CardDealt]:
    """A card that merely arrived late is dated before its end."""
    ends = ((event.at, place) for place, event in enumerate(events) if _is_end(event))
    last_end = max(ends, default=None)
    return [
        event
        for place, event in enumerate(events)
        if type(event) is CardDealt and event.face_down
        if last_end is None or (event.at, place) > last_end
    ]
