"""The what-if form: the values of a round that can be typed over, and the changes that follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flask import request

from pitbook.console.frame import _, later, typed, typed_moment
from pitbook.console.frame.typed import is_same_amount
from pitbook.console.frame.typed_cards import read_typed_card
from pitbook.console.round.inserting import typed_insertions, typed_table_amount
from pitbook.errors import InvalidError
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError
from pitbook_domain.events import MAX_BOX, CardDealt, CardRevealed, RoundEvent
from pitbook_domain.round.amended import first_event
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.view import write_time

AMOUNTS = {
    "bet_placed": later("Stake"),
    "bet_withdrawn": later("Withdrawn"),
    "doubled": later("Double"),
    "insurance_taken": later("Insurance"),
    "cashed_out": later("Cash-out"),
    "payout_made": later("Payout"),
    "cashier_paid": later("Cashier's payout"),
}
_FIELDS = {
    "amount": later("Amount"),
    "card": later("Card"),
    "box": later("Box"),
    "hand": later("Hand"),
    "player": later("Player"),
    "at": later("When it really began"),
    "round": later("Round id"),
}
_DEALER, _COMMON = 0, -1


@dataclass
class Slot:
    """One card or amount. A hole card is one slot, although two events name it."""

    number: int
    type: str
    field: str
    value: str
    events: list[str]
    kind: str = "main"


def slots_by_box(events: list[RoundEvent]) -> dict[int, list[Slot]]:
    """A common hand's cards come first, as box -1, and then the dealer's, as box 0."""
    boxes: dict[int, list[Slot]] = {}
    face_down: dict[tuple[int, str], Slot] = {}
    for number, event in enumerate(events):
        box = _DEALER if getattr(event, "to", None) == "dealer" else getattr(event, "box", 1)
        if getattr(event, "boxes", None):
            box = _COMMON
        if isinstance(event, CardDealt | CardRevealed) and event.card:
            if isinstance(event, CardRevealed) and (box, event.card) in face_down:
                face_down.pop((box, event.card)).events.append(event.id)
                continue
            slot = Slot(number, event.type, "card", event.card, [event.id])
            if isinstance(event, CardDealt) and event.face_down:
                face_down[box, event.card] = slot
        elif event.type in AMOUNTS and (amount := getattr(event, "amount", None)):
            kind = getattr(event, "kind", "main")
            slot = Slot(number, event.type, "amount", amount, [event.id], kind)
        else:
            continue
        boxes.setdefault(box, []).append(slot)
    return dict(sorted(boxes.items()))


def dating_event(dossier: Dossier, events: list[RoundEvent]) -> str | None:
    """The id of the event whose time is the round's, among those that stand."""
    first, ids = first_event(dossier).id, [event.id for event in events]
    return first if first in ids else next(iter(ids), None)


def typed_changes() -> list[Fields]:
    # Insertions come first, since one may follow a step that is then struck.
    changes = typed_insertions()
    changes += [change for number in request.form.getlist("slot") for change in _retyped(number)]
    changes += [
        {"op": "strike", "event": event} for event in request.form.getlist("strike") if event
    ]
    if new_id := typed("separate"):
        changes.append({"op": "separate", "round": new_id})
    if began := typed_moment("began"):
        event = request.form.get("first_event")
        changes.append({"op": "replace", "event": event, "with": {"at": write_time(began)}})
    if remedy := typed("remedy"):
        changes.append({"op": remedy})
    if amount := typed_table_amount("adjustment"):
        box, _colon, player = request.form.get("bet", "").partition(":")
        if not box.isascii() or not box.isdigit() or len(box) > len(str(MAX_BOX)):
            raise FieldError(_("Choose the bet to adjust."), "bet")
        bettor = {"player": player} if player else {}
        changes.append({"op": "adjust", "box": int(box), **bettor, "amount": amount})
    return changes


@contextmanager
def in_the_forms_words() -> Iterator[None]:
    """The API numbers a change and gives a field's path. The form has neither."""
    try:
        yield
    except InvalidError as error:
        fault = next(iter(error.faults), None)
        if fault is None or fault.row is None:
            raise
        label, cause = _FIELDS.get((fault.field or "").rpartition(".")[2]), _(fault.message)
        said = _("{field}: {cause}", field=_(label), cause=cause) if label else cause
        raise InvalidError(said) from None


def _retyped(number: str) -> list[Fields]:
    """Against what the page showed, so that a value someone has since corrected is not put back."""
    name, events = f"value-{number}", request.form.getlist(f"events-{number}")
    field, _colon, shown = request.form.get(f"was-{number}", "").partition(":")
    text = typed(name)
    if text is None:
        return [{"op": "strike", "event": event} for event in events]
    # Left as it was shown, perhaps at the finer scale of a bet in another currency.
    if text.replace(",", ".") == shown:
        return []
    value = read_typed_card(text, name) if field == "card" else typed_table_amount(name)
    if is_same_amount(value or "", shown):
        return []
    return [{"op": "replace", "event": event, "with": {field: value}} for event in events]
