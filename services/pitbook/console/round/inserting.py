"""What if's insertions: the pieces that a round lacks, each in its place, and any other step."""

from flask import request

from pitbook.console.frame import _, later, typed, typed_amount, typed_number
from pitbook.console.frame.typed import unit_at
from pitbook.console.frame.typed_cards import read_typed_card
from pitbook_domain.amending.missing import Piece
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError
from pitbook_domain.whole_rounds.hands import given

INSERTABLE = {
    "card": later("Card to a box"),
    "dealer_card": later("Card to the dealer"),
    "bet_placed": later("Stake"),
    "doubled": later("Double"),
    "split": later("Split"),
    "stood": later("Stand"),
    "surrendered": later("Surrender"),
    "insurance_taken": later("Insurance"),
    "payout_made": later("Payout"),
    "round_ended": later("End of the round"),
}
# The ends of the names of the fields in each row that inserts a step of the reader's choosing.
FREE_ROWS = ("", "-2")
MOST_PIECES = 20

_INSERTED_AS = {
    "stake": "bet_placed",
    "cards": "card",
    "up_card": "dealer_card",
    "dealer_cards": "dealer_card",
    "end": "round_ended",
}


def label_of(piece: Piece) -> str:
    if piece.box is None:
        return {
            "up_card": _("The dealer's up card"),
            "unnamed": _("The dealer's face-down card"),
            "dealer_cards": _("The dealer's next cards"),
            "end": _("The round ended here"),
        }[piece.kind]
    if piece.kind == "stake":
        return _("The stake on box {box}", box=piece.box)
    box = piece.box if piece.hand is None else f"{piece.box}, {_('hand {hand}', hand=piece.hand)}"
    if piece.kind == "unnamed":
        return _("The face-down card of box {box}", box=box)
    return _("The next cards of box {box}", box=box)


def typed_table_amount(name: str) -> str | None:
    """Read at the scale of the table in the page's address."""
    return typed_amount(name, unit_at((request.view_args or {}).get("table")))


def typed_insertions() -> list[Fields]:
    changes = [change for row in range(MOST_PIECES) for change in _of_piece(f"-piece-{row}")]
    for row in FREE_ROWS:
        if kind := typed(f"insert{row}"):
            changes += _inserted(kind, row)
    # Each goes directly after its step, so of those that follow one step the last is made first.
    return changes[::-1]


def _of_piece(row: str) -> list[Fields]:
    name, kind = f"insert_value{row}", typed(f"kind{row}") or ""
    if (text := typed(name)) is None:
        return []
    if kind != "unnamed":
        return _inserted(_INSERTED_AS.get(kind, kind), row)
    card = read_typed_card(text, name)
    return [{"op": "replace", "event": request.form.get(f"after{row}"), "with": {"card": card}}]


def _inserted(kind: str, row: str) -> list[Fields]:
    if not (after := request.form.get(f"after{row}")):
        raise FieldError(_("Choose the step that it follows."), f"after{row}")
    return [{"op": "insert", "after": after, "with": event} for event in _events(kind, row)]


def _events(kind: str, row: str) -> list[Fields]:
    if kind == "round_ended":
        return [{"type": kind}]
    name = f"insert_value{row}"
    box = {"box": typed_number(f"insert_box{row}") or 1}
    hand = box | {"hand": typed_number(f"insert_hand{row}") or 1}
    if kind in ("card", "dealer_card"):
        cards = [read_typed_card(word, name) for word in (typed(name) or "").split() or [""]]
        to = {"to": "player", **hand} if kind == "card" else {"to": "dealer"}
        return [{"type": "card_dealt", **to, "card": card} for card in cards]
    place = box if kind in ("bet_placed", "insurance_taken", "payout_made") else hand
    player = typed(f"insert_player{row}")
    return [given(type=kind, **place, amount=typed_table_amount(name), player=player)]
