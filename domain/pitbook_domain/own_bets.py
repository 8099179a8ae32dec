"""Reading a side bet that a casino defines as data. Each refusal names its place and its cause."""

import re
from collections.abc import Collection
from typing import Any, get_args

from pitbook_domain.cards import RANKS, SUITS
from pitbook_domain.conditions import HIGHEST, When, between
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.side_bets import LooksAt, PayLine, SideBet

MAX_LINES = 32
MAX_NAME = 64

_SIZES = {"first_two": 2, "with_up_card": 3}
_RANGE = re.compile(r"([0-9]{1,2})(?:(\+)|-([0-9]{1,2}))?")


def read_own_bet(kind: str, definition: dict[str, Any], place: str) -> SideBet:
    _check_keys(definition, ("cards", "lines"), place, all_needed=True)
    cards, given = definition["cards"], definition["lines"]
    _check_choice(cards, get_args(LooksAt), f"{place}.cards")
    if not isinstance(given, list) or not 1 <= len(given) <= MAX_LINES:
        cause = Message("Give a list of 1 to {limit} lines.", limit=MAX_LINES)
        raise FieldError(cause, f"{place}.lines")
    lines: dict[str, PayLine] = {}
    for number, line in enumerate(given):
        here = f"{place}.lines[{number}]"
        _check_keys(line, ("name", "when", "pays"), here, all_needed=True)
        name = _name(line["name"], lines, f"{here}.name")
        lines[name] = PayLine(name, 0, name, _when(line["when"], cards, f"{here}.when"))
    return SideBet(kind=kind, title=kind, shorthand=kind, cards=cards, lines=tuple(lines.values()))


def _name(name: object, taken: Collection[str], field: str) -> str:
    if not (isinstance(name, str) and 1 <= len(name) <= MAX_NAME and name.isprintable()):
        cause = Message("Give a name of 1 to {limit} printable characters.", limit=MAX_NAME)
        raise FieldError(cause, field)
    if name in taken:
        raise FieldError(Message("An earlier line is named {name} too.", name=quoted(name)), field)
    return name


def _when(given: Any, cards: LooksAt, place: str) -> When:
    _check_keys(given, When.__struct_fields__, place, all_needed=False)
    if not given:
        raise FieldError(Message("Give at least one condition."), place)
    read: dict[str, Any] = {}
    for name, value in given.items():
        field = f"{place}.{name}"
        if name in ("total", "cards"):
            read[name] = _numbers(value, field)
        elif name == "ranks":
            read[name] = _ranks(value, field)
        elif name == "suit":
            _check_choice(value, tuple(SUITS), field)
            read[name] = value
        elif isinstance(value, bool):
            read[name] = value
        else:
            raise FieldError(
                Message("Give true or false, not {given}.", given=quoted(value)), field
            )
    when = When(**read)
    if size := _SIZES.get(cards):
        _check_possible(when, size, place)
    return when


def _check_possible(when: When, size: int, place: str) -> None:
    """A condition that so few cards can never meet is a slip, and would lose every such bet."""
    highest = 21 if size == 2 else 30
    impossible = {
        "ranks": len(when.ranks or "") > size,
        "cards": when.cards is not None and size not in when.cards,
        "total": when.total is not None and not when.total & between(2 * size, highest),
        "trips": when.trips and size == 2,
        "bust": when.bust and size == 2,
    }
    for name, is_impossible in impossible.items():
        if is_impossible:
            cause = Message("This bet looks at {number} cards, which never make that.", number=size)
            raise FieldError(cause, f"{place}.{name}")


def _numbers(given: object, field: str) -> frozenset[int]:
    parts = given if isinstance(given, list) and 1 <= len(given) <= HIGHEST else [given]
    numbers: frozenset[int] = frozenset()
    for part in parts:
        found = _RANGE.fullmatch(str(part)) if isinstance(part, str | int) else None
        least = int(found[1]) if found else 0
        most = HIGHEST if not found or found[2] else int(found[3] or least)
        if not 2 <= least <= most <= HIGHEST:
            cause = Message(
                'Give a number from 2 to {limit}, a range such as "19-21" or "8+", or a list of '
                "them, not {given}.",
                limit=HIGHEST,
                given=quoted(part),
            )
            raise FieldError(cause, field)
        numbers |= between(least, most)
    return numbers


def _ranks(given: object, field: str) -> str:
    ranks = given.upper().replace("10", "T") if isinstance(given, str) and given.isascii() else ""
    if not 1 <= len(ranks) <= HIGHEST or not set(ranks) <= set(RANKS):
        cause = Message(
            'Give ranks out of {ranks}, as in "KQ", not {given}.', ranks=RANKS, given=quoted(given)
        )
        raise FieldError(cause, field)
    return ranks


def _check_keys(given: object, keys: tuple[str, ...], place: str, *, all_needed: bool) -> None:
    if not isinstance(given, dict):
        cause = Message("Give an object with the keys {keys}.", keys=", ".join(keys))
        raise FieldError(cause, place)
    for key in given:
        _check_choice(key, keys, f"{place}.{quoted(key)[1:-1]}")
    for key in keys if all_needed else ():
        if key not in given:
            raise FieldError(Message("It is missing."), f"{place}.{key}")


def _check_choice(given: object, choices: tuple[str, ...], field: str) -> None:
    if given not in choices:
        cause = Message(
            "{given} is not known here: use {choices}.",
            given=quoted(given),
            choices=", ".join(choices),
        )
        raise FieldError(cause, field)
