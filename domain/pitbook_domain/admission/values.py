"""Check an event's values and put them in the form that the log stores."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache
from sys import intern
from typing import Any

from msgspec import structs

from pitbook_domain import events as ev
from pitbook_domain.admission.shape import check_text
from pitbook_domain.canonical import UNSAFE_INTEGER
from pitbook_domain.cards import CARDS, read_card
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.money import Unit, unit_of
from pitbook_domain.rules import HouseRules, spell_out

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LAST_DAY = date(9000, 1, 1)
MAX_META_KEY = 64
MAX_META_TEXT = 1000
# Below this, JSON writers disagree on how to spell a fraction.
_SMALLEST_FRACTION = Decimal("0.0001")


def normalise(event: ev.Event, currency: Unit | str) -> None:
    """Rewrite a well-shaped event in place. `currency` is its table's or its own."""
    unit = unit_of(currency) if isinstance(currency, str) else currency
    for step in _STEPS[type(event)]:
        step(event, unit)
    if event.meta is not None:
        event.meta = {_meta_key(k): _meta_value(k, v) for k, v in event.meta.items()} or None


def in_utc(moment: datetime) -> datetime:
    if not moment >= EARLIEST or moment.date() >= LAST_DAY:
        raise FieldError(f"The year {moment.year} cannot be right.", "at")
    return moment.astimezone(UTC)


def check_place(event: ev.ChipsBought) -> None:
    if (event.table is None) == (event.cage is None):
        raise FieldError("Give either a table, or a cage and its currency.", "table")
    if event.cage is not None and event.currency is None:
        raise FieldError("It is missing: a cage has no currency of its own.", "currency")
    if event.table is not None and event.currency is not None:
        raise FieldError("A buy-in at a table is in the table's currency.", "currency")


@lru_cache(maxsize=8192)
def _stored_amount(text: str, unit: Unit, field: str, may_be_zero: bool) -> str:
    amount = unit.read(text, field)
    if amount == 0 and not may_be_zero:
        raise FieldError("It must be more than zero.", field)
    return unit.write(amount)


def _amount(event: Any, unit: Unit) -> None:
    if event.amount is not None:
        event.amount = _stored_amount(event.amount, unit, "amount", False)


def _amount_or_zero(event: Any, unit: Unit) -> None:
    event.amount = _stored_amount(event.amount, unit, "amount", True)


def _kind(event: Any, _unit: Unit) -> None:
    # msgspec leaves a default out of the stored form only if it is the very same object.
    event.kind = intern(event.kind) if event.kind == "main" else event.kind


def _chips(event: Any, unit: Unit) -> None:
    if event.chips is not None:
        event.chips = _stored_amount(event.chips, unit, "chips", True)


def _card(event: Any, _unit: Unit) -> None:
    if event.card is not None and event.card not in CARDS:
        event.card = read_card(event.card)


def _dealt_card(event: ev.CardDealt, unit: Unit) -> None:
    if event.card in CARDS:
        return
    if event.card is None and not event.face_down:
        raise FieldError("It is missing: only a face-down card may be unknown.", "card")
    _card(event, unit)


def _rules(event: ev.TableOpened | ev.RulesChanged, unit: Unit) -> None:
    event.rules = HouseRules(**structs.asdict(spell_out(event.rules or "classic", unit)))


def _day(event: Any, _unit: Unit) -> None:
    if event.day is not None and not EARLIEST.date() <= event.day < LAST_DAY:
        raise FieldError(f"The year {event.day.year} cannot be right.", "day")


def _meta_key(key: str) -> str:
    check_text(key, "meta")
    # RFC 8785 sorts keys by UTF-16 units, which differs from Unicode order past U+FFFF.
    if not 1 <= len(key) <= MAX_META_KEY or max(key) > "\uffff":
        cause = f"A key has 1 to {MAX_META_KEY} characters, none past U+FFFF."
        raise FieldError(f"{quoted(key)}: {cause}", "meta")
    return key


def _meta_value(key: str, value: object) -> object:
    field = f"meta.{key}"
    if isinstance(value, dict | list):
        raise FieldError("meta is flat: it holds no nested object or list.", field)
    if isinstance(value, str):
        check_text(value, field)
        if len(value) > MAX_META_TEXT:
            raise FieldError(f"It is over the limit of {MAX_META_TEXT} characters.", field)
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _meta_number(Decimal(str(value)), field)
    return value


def _meta_number(number: Decimal, field: str) -> object:
    if not number.is_finite() or number.copy_abs() >= UNSAFE_INTEGER:
        raise FieldError(f"{quoted(number)} is too large a number. Send it as text.", field)
    if number == number.to_integral_value():
        return int(number)
    if number.copy_abs() >= _SMALLEST_FRACTION and Decimal(repr(float(number))) == number:
        return float(number)
    return _meta_value(field.removeprefix("meta."), str(number))


_Step = Callable[[Any, Unit], None]
_STEPS: dict[type[ev.Event], tuple[_Step, ...]] = dict.fromkeys(ev.SENT_TYPES.values(), ()) | {
    ev.TableOpened: (_rules, _chips),
    ev.RulesChanged: (_rules,),
    ev.CardBurned: (_card,),
    ev.ChipsBought: (_amount,),
    ev.ChipsCashed: (_amount,),
    ev.FillReceived: (_amount,),
    ev.CreditSent: (_amount,),
    ev.ChipsCounted: (_chips, _day),
    ev.TableClosed: (_chips, _day),
    ev.DropCounted: (_amount_or_zero, _day),
    ev.BetPlaced: (_amount, _kind),
    ev.BetWithdrawn: (_amount, _kind),
    ev.CardDealt: (_dealt_card,),
    ev.CardRevealed: (_card,),
    ev.Doubled: (_amount,),
    ev.InsuranceTaken: (_amount,),
    ev.PayoutMade: (_amount_or_zero, _kind),
}
