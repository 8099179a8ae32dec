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
from pitbook_domain.money import decimals_of, read_amount, write_amount
from pitbook_domain.rules import HouseRules, spell_out

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
LAST_DAY = date(9000, 1, 1)
MAX_META_KEY = 64
MAX_META_TEXT = 1000
# Below this, JSON writers disagree on how to spell a fraction.
_SMALLEST_FRACTION = Decimal("0.0001")


def normalise(event: ev.Event, currency: str) -> None:
    """Rewrite a well-shaped event in place. `currency` is its table's or its own."""
    for step in _STEPS[type(event)]:
        step(event, currency)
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
def _stored_amount(text: str, currency: str, field: str, may_be_zero: bool) -> str:
    amount = read_amount(text, currency, field)
    if amount == 0 and not may_be_zero:
        raise FieldError("It must be more than zero.", field)
    return write_amount(amount, currency)


def _amount(event: Any, currency: str) -> None:
    if event.amount is not None:
        event.amount = _stored_amount(event.amount, currency, "amount", False)


def _amount_or_zero(event: Any, currency: str) -> None:
    event.amount = _stored_amount(event.amount, currency, "amount", True)


def _kind(event: Any, _currency: str) -> None:
    # msgspec leaves a default out of the stored form only if it is the very same object.
    event.kind = intern(event.kind) if event.kind == "main" else event.kind


def _chips(event: Any, currency: str) -> None:
    if event.chips is not None:
        event.chips = _stored_amount(event.chips, currency, "chips", True)


def _card(event: Any, _currency: str) -> None:
    if event.card is not None and event.card not in CARDS:
        event.card = read_card(event.card)


def _dealt_card(event: ev.CardDealt, currency: str) -> None:
    if event.card in CARDS:
        return
    if event.card is None and not event.face_down:
        raise FieldError("It is missing: only a face-down card may be unknown.", "card")
    _card(event, currency)


def _currency(_event: ev.Event, currency: str) -> None:
    decimals_of(currency)


def _rules(event: ev.TableOpened | ev.RulesChanged, currency: str) -> None:
    event.rules = HouseRules(**structs.asdict(spell_out(event.rules or "classic", currency)))


def _day(event: Any, _currency: str) -> None:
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


_Step = Callable[[Any, str], None]
_STEPS: dict[type[ev.Event], tuple[_Step, ...]] = dict.fromkeys(ev.SENT_TYPES.values(), ()) | {
    ev.TableOpened: (_currency, _rules, _chips),
    ev.RulesChanged: (_rules,),
    ev.CardBurned: (_card,),
    ev.ChipsBought: (_currency, _amount),
    ev.ChipsCashed: (_currency, _amount),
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
