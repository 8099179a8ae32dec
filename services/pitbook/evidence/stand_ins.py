"""A round's events with the other bettors taken out, or stood in for where the play needs them."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from pitbook_domain.book_events import (
    Adjust,
    CashierPaid,
    Enter,
    Insert,
    Replace,
    RoundAmended,
    RoundChange,
    Strike,
)
from pitbook_domain.events import BoxEvent, Doubled, Event, PayoutMade
from pitbook_domain.round.dossier import Dossier, Mark, Pause
from pitbook_domain.round.reckoning import Reckoning

E = TypeVar("E", bound=Event)

_OF_A_WALLET = ("reference", "brand", "source", "reconciliation")


class Disclosure(NamedTuple):
    """How much of the others a pack needs, for its player's part to be judged the same."""

    other_boxes: bool
    true_amounts: bool


# From the least to the most.
DISCLOSURES = (Disclosure(False, False), Disclosure(True, False), Disclosure(True, True))


class Seat:
    """What of a round is one player's."""

    def __init__(self, reckoning: Reckoning, player: str) -> None:
        self.player = player
        self.holders = reckoning.holders
        self.boxes = {bet.box for bet in reckoning.bets if bet.player == player}

    def is_anothers(self, item: object) -> bool:
        """Whether an event or an adjustment is about another bettor's money."""
        if not (isinstance(item, BoxEvent | Adjust) and hasattr(item, "player")):
            return False
        return (item.player or self.holders.get(item.box)) != self.player

    def is_at_own_box(self, item: object) -> bool:
        """What the dealer does, and what befalls the whole round, is at every box."""
        if not isinstance(item, BoxEvent | Adjust) or getattr(item, "to", None) == "dealer":
            return True
        return not self.boxes.isdisjoint(getattr(item, "boxes", None) or [item.box])

    def sees(self, item: object) -> bool:
        return self.is_at_own_box(item) and not self.is_anothers(item)


def versions_in(dossier: Dossier) -> Iterator[Event]:
    """Its events, and each that an amendment holds."""
    for event in dossier.events:
        yield event
        for change in event.changes if isinstance(event, RoundAmended) else ():
            if isinstance(change, Enter):
                yield from change.events
            elif isinstance(change, Replace | Insert):
                yield change.corrected if isinstance(change, Replace) else change.inserted


def bettors_in(reckoning: Reckoning) -> set[str]:
    """Everyone who is named, if only in what was struck out."""
    named = {bet.player for bet in reckoning.bets}
    for event in versions_in(reckoning.dossier):
        named |= {getattr(event, "player", None), *(getattr(event, "players", None) or ())}
        named |= {each.player for each in getattr(event, "changes", ()) if type(each) is Adjust}
    return {player for player in named if player}


def names_any(value: object, others: set[str]) -> bool:
    """Even inside a longer word, since a feed may build an event's id from its player's."""
    text = str(value) if value else ""
    return any(other in text for other in others) if text else False


class Mask:
    """An event that needs no change comes back equal to itself."""

    def __init__(self, reckoning: Reckoning, seat: Seat, others: set[str], of: Disclosure) -> None:
        self._dossier, self._seat, self._others, self._of = reckoning.dossier, seat, others, of
        rules = reckoning.setup.rules
        self._nominal = rules.min_bet or rules.chip
        self._aliases: dict[tuple[str, str], str] = {}
        versions = list(versions_in(self._dossier))
        hidden = {e.id for e in versions if not seat.sees(e) or names_any(e.id, others)}
        self._plain_ids = {event.id for event in versions} - hidden
        self._kept = {event.id for event in versions if self._is_needed(event)}
        changes = [change for event in versions for change in getattr(event, "changes", ())]
        for change in reversed(changes):
            if isinstance(change, Insert) and change.inserted.id in self._kept:
                self._kept.add(change.after)

    def dossier(self) -> Dossier:
        whole = self._dossier
        return structs.replace(
            whole,
            events=[self._event(event) for event in whole.events if event.id in self._kept],
            abandoned=whole.abandoned and self._mark(whole.abandoned),
            impossible=self._marks(whole.impossible),
            pauses=tuple(Pause(self._mark(each.abandoned), each.resumed) for each in whole.pauses),
            after_a_move=tuple(self._id(each) for each in whole.after_a_move if each in self._kept),
        )

    def _is_needed(self, event: Event) -> bool:
        seat = self._seat
        if self._of.other_boxes or seat.sees(event):
            return True
        # A bettor behind follows the holder's moves.
        holder = seat.holders.get(getattr(event, "box", 0))
        is_holders = getattr(event, "player", None) in (None, holder)
        is_payment = isinstance(event, PayoutMade | CashierPaid)
        return seat.is_at_own_box(event) and is_holders and not is_payment

    def _event(self, event: E) -> E:
        seat, is_anothers = self._seat, self._seat.is_anothers(event)
        new: dict[str, Any] = {"id": self._id(event.id)}
        if event.after not in self._plain_ids:
            new["after"] = None
        # Meta is free, so it is shown only where it is about this player's own money.
        is_own = hasattr(event, "player") and not is_anothers
        if not is_own or names_any(event.meta, self._others):
            new["meta"] = None
        for name in _OF_A_WALLET:
            if (held := getattr(event, name, None)) and (is_anothers or self._names_any(held)):
                new[name] = None
        if self._names_any(getattr(event, "reason", None)):
            new["reason"] = ""
        if player := getattr(event, "player", None):
            new["player"] = self._player(player)
        if players := getattr(event, "players", None):
            new["players"] = list(map(self._player, players))
        if not self._of.true_amounts:
            if is_anothers:
                nominal = {"amount": self._nominal, "currency": None, "funding": "cash"}
                new |= {name: value for name, value in nominal.items() if hasattr(event, name)}
            elif isinstance(event, Doubled) and seat.holders.get(event.box) != seat.player:
                new["amount"] = None
        if isinstance(event, RoundAmended):
            new["changes"] = list(filter(None, map(self._change, event.changes)))
            new["impossible"] = event.impossible and self._marks(event.impossible)
        return structs.replace(event, **new)

    def _change(self, change: RoundChange) -> RoundChange | None:
        match change:
            case Replace() | Strike() if change.event not in self._kept:
                return None
            case Replace():
                return Replace(self._id(change.event), self._event(change.corrected))
            case Strike():
                return Strike(self._id(change.event))
            case Insert() if change.inserted.id in self._kept:
                added = self._event(change.inserted)
                return structs.replace(change, after=self._id(change.after), inserted=added)
            case Insert():
                return None
            case Enter():
                return Enter([self._event(e) for e in change.events if e.id in self._kept])
            case Adjust() if self._seat.is_anothers(change):
                return None
        return change

    def _marks(self, marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        return tuple(map(self._mark, marks))

    def _mark(self, mark: Mark) -> Mark:
        return structs.replace(mark, event=self._id(mark.event))

    def _names_any(self, value: object) -> bool:
        return names_any(value, self._others)

    def _id(self, event_id: str) -> str:
        return event_id if event_id in self._plain_ids else self._alias("event", event_id)

    def _player(self, player: str) -> str:
        return player if player == self._seat.player else self._alias("bettor", player)

    def _alias(self, kind: str, name: str) -> str:
        return self._aliases.setdefault((kind, name), f"(#{len(self._aliases) + 1})")
