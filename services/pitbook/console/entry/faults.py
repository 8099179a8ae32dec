"""Puts a refusal of a typed round on the line and the field that it came from."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pitbook.console.frame import _, later
from pitbook.errors import InvalidError
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError

# A line's number, counted from 0, by its box and player.
Lines = dict[tuple[int, str | None], int]

_LABELS = {
    "box": later("Box"),
    "player": later("Player"),
    "stake": later("Stake"),
    "play": later("Cards and moves"),
    "paid": later("Paid"),
    "dealer": later("Dealer's cards"),
    "at": later("Played at"),
    "round": later("Round id"),
}
_OF_AN_EVENT = re.compile(r"events\[([0-9]+)\]\.?(\w*)")


@contextmanager
def naming_the_line(events: list[Fields], lines: Lines) -> Iterator[None]:
    """Both are filled in while the round is read."""
    try:
        yield
    except (FieldError, InvalidError) as error:
        fault = error if isinstance(error, FieldError) else next(iter(error.faults), None)
        name = (fault and fault.field) or ""
        if found := _OF_AN_EVENT.match(name):
            name = _field_of(events[int(found[1])], found[2], lines)
        field, _dash, row = name.partition("-")
        if fault is None or field not in _LABELS:
            raise
        said = {"field": _(_LABELS[field]), "cause": _(fault.message)}
        if row:
            message = _("Line {line}, {field}: {cause}", line=int(row) + 1, **said)
        else:
            message = _("{field}: {cause}", **said)
        raise InvalidError(message, name) from None


def _field_of(event: Fields, field: str, lines: Lines) -> str:
    if field in ("at", "round"):
        return field
    if "box" not in event:
        return "dealer"
    holder = next(row for (box, _player), row in lines.items() if box == event["box"])
    row = lines.get((event["box"], event.get("player")), holder)
    if field not in ("box", "player"):
        by_type = {"bet_placed": "stake", "payout_made": "paid"}
        field = by_type.get(event["type"], "play") if event.get("kind") == "main" else "play"
    return f"{field}-{row}"
