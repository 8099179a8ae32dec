"""What the form of a table offers, and reading what was chosen on it."""

from typing import cast, get_args

from flask import request

from pitbook.console.frame import _, later, typed, typed_amount
from pitbook.console.frame.formats import NOTHING, amount
from pitbook.rounds.answers import TableAnswer
from pitbook.tables.service import Choices, Kind
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import FieldError
from pitbook_domain.money import Unit
from pitbook_domain.rules import Preset

KINDS: dict[Kind, str] = {
    "reported": later("A feed sends cards and payouts"),
    "assumed": later("A feed sends cards, and payouts are assumed"),
    "cashier": later("A feed sends cards, and a wallet pays"),
    "untracked": later("No feed: it is known by its counts"),
}
PRESETS: dict[Preset, str] = {
    "classic": later("Classic"),
    "vegas": later("Las Vegas"),
    "atlantic-city": later("Atlantic City"),
    "european": later("European"),
    "live": later("Live dealer"),
    "common-hand": later("Common hand"),
    "free-bet": later("Free Bet"),
}
_YES_OR_NO: dict[object, str] = {True: later("Yes"), False: later("No")}
# Each rule that the form can change: its label, and the words for each of its values.
RULES: dict[str, tuple[str, dict[object, str]]] = {
    "decks": (later("Decks"), {n: str(n) for n in range(1, 9)} | {"infinite": later("Infinite")}),
    "blackjack_pays": (later("Blackjack pays"), {pays: pays for pays in ("3:2", "6:5", "1:1")}),
    "dealer_hits_soft_17": (later("Dealer hits soft 17"), _YES_OR_NO),
    "hole_card": (
        later("Hole card"),
        {"no_peek": later("No peek"), "peek": later("Peek"), "none": later("No hole card")},
    ),
    "dealer_blackjack_takes": (
        later("A dealer's blackjack takes"),
        {"all": later("Every stake"), "original": later("First stakes")},
    ),
    "double_on": (
        later("Double on"),
        {"any": later("Any two cards"), "9-11": "9-11", "10-11": "10-11"},
    ),
    "double_after_split": (later("Double after a split"), _YES_OR_NO),
    "max_hands": (later("Most hands on a box"), {n: str(n) for n in range(1, 9)}),
    "resplit_aces": (later("Aces split again"), _YES_OR_NO),
    "surrender": (
        later("Surrender"),
        {"none": later("No"), "late": later("Late"), "early": later("Early")},
    ),
    "insurance": (later("Insurance"), _YES_OR_NO),
}
AMOUNTS = {
    "chip": later("Smallest chip"),
    "min_bet": later("Minimum bet"),
    "max_bet": later("Maximum bet"),
}


def kind_of(table: TableAnswer) -> Kind:
    return cast("Kind", table["payouts"]) if table["tracked"] else "untracked"


def differences(was: Fields, now: Fields) -> list[str]:
    """Between two statements of a table, as `as_it_stands` gives them."""
    old, new = _in_words(was), _in_words(now)
    said = [
        _("{field}: {old}, changed to {new}.", field=label, old=old[label], new=new[label])
        for label in old
        if old[label] != new[label]
    ]
    others = (was["rules"].keys() | now["rules"].keys()) - {*RULES, *AMOUNTS, "preset"}
    if any(was["rules"].get(name) != now["rules"].get(name) for name in others):
        said.append(_("Rules that this form does not show change too, such as side bets."))
    return said


def _in_words(table: Fields) -> dict[str, str]:
    rules = table["rules"]
    said = {
        _("Kind"): _(KINDS[table["payouts"] if table["tracked"] else "untracked"]),
        _("Shared with other operators"): _(_YES_OR_NO[table["shared"]]),
    }
    for name, (label, values) in RULES.items():
        said[_(label)] = _(values.get(rules.get(name), str(rules.get(name, NOTHING))))
    return said | {_(label): amount(rules.get(name)) for name, label in AMOUNTS.items()}


def typed_choices(unit: Unit | None, standing: Fields | None = None) -> Choices:
    """A rule that is left empty follows the chosen set of rules, or else stays as it stands."""
    kind, preset = typed("kind"), typed("preset")
    if kind not in get_args(Kind):
        raise FieldError(_("Choose one."), "kind")
    if preset is None and standing is None:
        raise FieldError(_("Choose one."), "preset")
    rules: Fields = {"preset": preset} if preset else dict(standing or {})
    for name, (_label, values) in RULES.items():
        for value in values:
            if str(value) == typed(name):
                rules[name] = value
    rules |= {name: typed_amount(name, unit) for name in AMOUNTS if name in request.form}
    if rules.get("chip") is None:
        rules.pop("chip", None)
    return Choices(cast("Kind", kind), typed("shared") is not None, rules)
