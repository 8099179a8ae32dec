"""An amendment's changes in the pit's words: what each entry is, and its values old and new."""

from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.console.frame import _, formats
from pitbook.console.frame.language import words
from pitbook.console.frame.wording import stake
from pitbook.views.rules import rule_in_words
from pitbook.views.values import FIELDS, field_name, value_in_words
from pitbook_domain.events import BOOK_FIELDS, Event
from pitbook_domain.offers import Listing, offer_of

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
        Value(label(name), *(shown(name, getattr(side, name, None)) for side in (was, now)))
        for name in names
        if name != "rules"
    ]
    old_rules, new_rules = (side.get("rules") or {} for side in (old, new))
    values += [
        Value(_("Rule"), _rule(name, old_rules.get(name)), _rule(name, rule))
        for name, rule in (dict.fromkeys(old_rules) | new_rules).items()
        if now and rule != old_rules.get(name)
    ]
    event = now or was
    return Entry(shown("type", event.type) if event else "", values)


def _fields(event: Event | None) -> dict[str, Any]:
    fields = msgspec.to_builtins(event, builtin_types=(date, datetime)) if event else {}
    return {name: value for name, value in fields.items() if name not in _UNSHOWN}


def label(name: str) -> str:
    return field_name(name, words())


def shown(name: str, value: Any) -> str:
    if name in ("amount", "chips") and value is not None:
        return formats.amount(value)
    if isinstance(value, datetime):
        return formats.moment(value)
    return value_in_words(name, value, words())


def _rule(name: str, value: Any) -> str:
    if not value and value is not False:
        return formats.NOTHING
    if name == "side_bets":
        offered = (f"{stake(kind)} ({_pay_table(kind, listed)})" for kind, listed in value.items())
        return f"{_('Side bets')} · {', '.join(offered)}"
    return (rule_in_words(name, value, words()) or formats.NOTHING).rstrip(".")


def _pay_table(kind: str, listed: Any) -> str:
    if listed is None:
        return _("Not audited")
    return offer_of(kind, msgspec.convert(listed, Listing)).written
