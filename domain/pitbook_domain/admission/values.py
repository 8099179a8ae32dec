"""Check an event's values and put them in the form that the log stores."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache

from pitbook_domain import events as ev
from pitbook_domain.admission.shape import RULES_DEPTH, check_text
from pitbook_domain.canonical import UNSAFE_INTEGER
from pitbook_domain.cards import CARDS, read_card
from pitbook_domain.catalogue import Holds, held_by
from pitbook_domain.errors import FieldError, Message, quoted
from pitbook_domain.money import Unit, unit_of
from pitbook_domain.rules import HouseRules, Preset, spell_out

EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
# West of Greenwich, and before the gaming day starts, the earliest time is still on this day.
FIRST_DAY = date(1969, 12, 30)
# No event is so early, but a query may start where that day does, in any zone.
EARLIEST_ASKED = datetime(1969, 12, 29, tzinfo=UTC)
LAST_DAY = date(9000, 1, 1)
MAX_META_KEY = 64
MAX_META_TEXT = 1000
# Below this, JSON writers disagree on how to spell a fraction.
_SMALLEST_FRACTION = Decimal("0.0001")


def normalise(event: ev.Event, currency: Unit | str) -> None:
    """Rewrite a well-shaped event in place. `currency` is its table's or its own."""
    normalise_in(event, unit_of(currency) if isinstance(currency, str) else currency)


def normalise_in(event: ev.Event, unit: Unit) -> None:
    kind = type(event)
    if kind in _SELF_CHECKING:
        event.check()
    if type(event) is ev.BetPlaced and event.currency is not None and event.currency != unit.code:
        unit = unit_of(event.currency)
    for name, check in _FIELD_CHECKS[kind]:
        check(event, name, unit)
    if event.meta is not None:
        event.meta = {_meta_key(k): _meta_value(k, v) for k, v in event.meta.items()} or None


def in_utc(moment: datetime, earliest: datetime = EARLIEST) -> datetime:
    if not moment >= earliest or moment.date() >= LAST_DAY:
        raise FieldError(Message("The year {year} cannot be right.", year=moment.year), "at")
    return moment.astimezone(UTC)


def check_place(event: ev.ChipsBought) -> None:
    event.check()


@lru_cache(maxsize=8192)
def _stored_amount(text: str, unit: Unit, field: str, may_be_zero: bool) -> str:
    amount = unit.read(text, field)
    if amount == 0 and not may_be_zero:
        raise FieldError(Message("It must be more than zero."), field)
    return unit.write(amount)


def _amount(event: ev.Event, name: str, unit: Unit) -> None:
    if (text := getattr(event, name)) is not None:
        setattr(event, name, _stored_amount(text, unit, name, False))


def _amount_or_zero(event: ev.Event, name: str, unit: Unit) -> None:
    if (text := getattr(event, name)) is not None:
        setattr(event, name, _stored_amount(text, unit, name, True))


def _bet_kind(event: ev.Event, name: str, _unit: Unit) -> None:
    # msgspec leaves a default out of the stored form only if it is the very same object.
    if getattr(event, name) == "main":
        setattr(event, name, "main")


def _card(event: ev.Event, name: str, _unit: Unit) -> None:
    if (card := getattr(event, name)) not in CARDS and card is not None:
        setattr(event, name, read_card(card))


def _rules(event: ev.Event, name: str, unit: Unit) -> None:
    chosen: Preset | HouseRules = getattr(event, name) or "classic"
    check_text(getattr(chosen, "side_bets", None), name, RULES_DEPTH - 1)
    setattr(event, name, spell_out(chosen, unit).as_stored())


def _day(event: ev.Event, name: str, _unit: Unit) -> None:
    if (day := getattr(event, name)) is not None and not FIRST_DAY <= day < LAST_DAY:
        raise FieldError(Message("The year {year} cannot be right.", year=day.year), name)


def _meta_key(key: str) -> str:
    check_text(key, "meta")
    # RFC 8785 sorts keys by UTF-16 units, which differs from Unicode order past U+FFFF.
    if not 1 <= len(key) <= MAX_META_KEY or max(key) > "\uffff":
        cause = Message(
            "{key}: A key has 1 to {limit} characters, none past U+FFFF.",
            key=quoted(key),
            limit=MAX_META_KEY,
        )
        raise FieldError(cause, "meta")
    return key


def _meta_value(key: str, value: object) -> object:
    field = f"meta.{key}"
    if isinstance(value, dict | list):
        raise FieldError(Message("meta is flat: it holds no nested object or list."), field)
    if isinstance(value, str):
        check_text(value, field)
        if len(value) > MAX_META_TEXT:
            cause = Message("It is over the limit of {limit} characters.", limit=MAX_META_TEXT)
            raise FieldError(cause, field)
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        return _meta_number(Decimal(str(value)), field)
    return value


def _meta_number(number: Decimal, field: str) -> object:
    if not number.is_finite() or number.copy_abs() >= UNSAFE_INTEGER:
        cause = Message("{number} is too large a number. Send it as text.", number=quoted(number))
        raise FieldError(cause, field)
    if number == number.to_integral_value():
        return int(number)
    if number.copy_abs() >= _SMALLEST_FRACTION and Decimal(repr(float(number))) == number:
        return float(number)
    return _meta_value(field.removeprefix("meta."), str(number))


_CHECKS: dict[Holds, Callable[[ev.Event, str, Unit], None]] = {
    Holds.AMOUNT: _amount,
    Holds.AMOUNT_OR_ZERO: _amount_or_zero,
    Holds.BET_KIND: _bet_kind,
    Holds.CARD: _card,
    Holds.DAY: _day,
    Holds.RULES: _rules,
}
_SELF_CHECKING = {kind for kind in ev.SENT_TYPES.values() if kind.check is not ev.Event.check}
_FIELD_CHECKS = {
    kind: tuple((name, _CHECKS[held]) for name, held in held_by(kind).items())
    for kind in ev.SENT_TYPES.values()
}
