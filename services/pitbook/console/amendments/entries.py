"""An amendment's changes in the pit's words: what each entry is, and its values old and new."""

from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.console.frame import _, formats, later
from pitbook.console.frame.wording import word
from pitbook_domain.events import BOOK_FIELDS, Event

KINDS = {
    "table_opened": later("Opener"),
    "table_closed": later("Closer"),
    "chips_counted": later("Count of chips"),
    "fill_received": later("Fill"),
    "credit_sent": later("Credit slip"),
    "drop_counted": later("Drop"),
    "chips_bought": later("Buy-in"),
    "chips_cashed": later("Chips cashed"),
    "marker_repaid": later("Marker repaid"),
    "deposit_made": later("Deposit made"),
    "deposit_returned": later("Deposit returned"),
    "rules_changed": later("Change of rules"),
    "dealer_changed": later("Change of dealer"),
    "shoe_shuffled": later("Shuffle"),
    "card_burned": later("Burnt card"),
}
FIELDS = {
    "slip": later("Slip"),
    "amount": later("Amount"),
    "chips": later("Chips"),
    "currency": later("Currency"),
    "day": later("Gaming day"),
    "at": later("Time"),
    "player": later("Player"),
    "tender": later("Paid by"),
    "dealer": later("Dealer"),
    "shoe": later("Shoe"),
    "card": later("Card"),
    "box": later("Box"),
    "hand": later("Hand"),
    "rules": later("Rules"),
    "payouts": later("Payouts"),
}
_UNSHOWN = ("id", "type", "table", "cage", "meta", "after", "decimals", *BOOK_FIELDS)


class Value(NamedTuple):
    label: str
    was: str
    now: str


class Entry(NamedTuple):
    kind: str
    values: list[Value]


def described(was: Event | None, now: Event | None) -> Entry:
    """Of the rules, which are many, only those that change."""
    old, new = _fields(was), _fields(now)
    names = [name for name in FIELDS | old | new if name in old or name in new]
    values = [
        Value(word(FIELDS, name), _shown(name, old.get(name)), _shown(name, new.get(name)))
        for name in names
        if name != "rules"
    ]
    old_rules, new_rules = (side.get("rules") or {} for side in (old, new))
    values += [
        Value(f"{_('Rules')} · {name}", _shown("", old_rules.get(name)), _shown("", rule))
        for name, rule in (dict.fromkeys(old_rules) | new_rules).items()
        if now and rule != old_rules.get(name)
    ]
    event = now or was
    return Entry(word(KINDS, event.type) if event else "", values)


def _fields(event: Event | None) -> dict[str, Any]:
    fields = msgspec.to_builtins(event, builtin_types=(date, datetime)) if event else {}
    return {name: value for name, value in fields.items() if name not in _UNSHOWN}


def _shown(name: str, value: Any) -> str:
    if value is None:
        return formats.NOTHING
    if name in ("amount", "chips"):
        return formats.amount(value)
    if isinstance(value, datetime):
        return formats.moment(value)
    if isinstance(value, date):
        return formats.day(value)
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()
