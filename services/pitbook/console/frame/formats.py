"""Amounts, numbers and times as the reader writes them. Times are in the casino's zone."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import reduce
from operator import add

from markupsafe import Markup

from pitbook.console.frame.clock import calendar, now
from pitbook.console.frame.language import _, language, words
from pitbook.words import Words
from pitbook_domain.money import Money, Unit

NOTHING = "—"
_MINUS = "\N{MINUS SIGN}"
Number = str | int | Decimal
Time = str | datetime
# Decimal text as the API gives it, or minor units, which need their Unit beside them.
Amount = str | int | Money


def amount(value: Amount | None, unit: Unit | str | None = None, *, signed: bool = False) -> str:
    if value is None:
        return NOTHING
    if isinstance(value, int):
        if not isinstance(unit, Unit):
            raise TypeError("Minor units cannot be shown without their Unit.")
        value = Money(value, unit)
    return words().number(value, signed=signed, minus=_MINUS)


def with_currency(value: Amount, currency: str) -> str:
    """For a sentence, which takes no markup."""
    return f"{amount(value)} {currency}"


def money(
    value: Amount | None, unit: Unit | str | None = None, *, code: bool = False, due: bool = False
) -> Markup:
    """An amount whose digits line up. One that is `due` is signed, and stands out unless zero."""
    marked = " marked" if due and nonzero(value) else ""
    shown = Markup.escape(amount(value, unit, signed=due))
    if code and unit and value is not None:
        currency = unit.code if isinstance(unit, Unit) else unit
        shown += Markup("&nbsp;<small>{}</small>").format(currency)
    return Markup('<span class="money{}">{}</span>').format(marked, shown)


def short(value: str) -> str:
    """For a chip or an axis, which has no room for zeros past the second decimal."""
    whole, point, fraction = value.partition(".")
    return amount(whole + point + fraction[:2] + fraction[2:].rstrip("0"))


def as_typed(value: str) -> str:
    """An amount for a form's field, as its reader would type it."""
    return words().number(value, grouped=False)


def total(rows: Iterable[Mapping[str, object]], figure: str) -> str | None:
    """The sum of one amount over rows in one currency, or None if any is not yet known."""
    figures = [(str(row.get("currency")), row.get(figure)) for row in rows]
    if not figures or any(each is None for _, each in figures):
        return None
    return str(reduce(add, (Money.of_stored(code, str(each)) for code, each in figures)))


def dues(rows: Sequence[Mapping[str, object]]) -> list[str | None]:
    """What is short and what is over, apart: one player's excess does not pay another."""
    if (net := total(rows, "due")) is None:
        return [None]
    short = [row for row in rows if Decimal(str(row["due"])) > 0]
    over = [row for row in rows if Decimal(str(row["due"])) < 0]
    return [total(short, "due"), total(over, "due")] if short and over else [net]


def nonzero(value: Amount | None) -> bool:
    return value is not None and Decimal(str(value)) != 0


def number(value: Number | float | None, decimals: int = 0) -> str:
    if value is None:
        return NOTHING
    return words().number(value, decimals, minus=_MINUS)


def percent(value: Number | float | None, decimals: int = 1) -> str:
    """A figure that is already in percent."""
    if value is None:
        return NOTHING
    return words().percent(value, decimals, minus=_MINUS)


def day(value: str | date | None, pattern: str = "d MMM y") -> str:
    if value is None:
        return NOTHING
    return words().day(value, pattern)


def moment(value: Time | None) -> Markup:
    return _time(value, "d MMM y, HH:mm:ss")


def clock(value: Time | None) -> Markup:
    return _time(value, "HH:mm:ss")


def span(length: timedelta) -> str:
    return words().duration(length)


def age(value: Time) -> str:
    """How long ago, without the "ago"."""
    return span(max(now() - local(value), timedelta()))


def ago(value: Time | None) -> Markup:
    if value is None:
        return Markup.escape(NOTHING)
    is_recent = now() - local(value) < timedelta(seconds=10)
    return _tag(local(value), _("just now") if is_recent else _("{age} ago", age=age(value)))


def local(value: Time) -> datetime:
    found = datetime.fromisoformat(value) if isinstance(value, str) else value
    return found.astimezone(calendar().zone)


def _time(value: Time | None, pattern: str) -> Markup:
    if value is None:
        return Markup.escape(NOTHING)
    wall = local(value)
    return _tag(wall, Words(language(), zone=calendar().zone).moment(wall, pattern))


def _tag(wall: datetime, text: str) -> Markup:
    exact = wall.isoformat(timespec="seconds")
    return Markup('<time datetime="{0}" title="{0}">{1}</time>').format(exact, text)


FILTERS = (
    *(amount, money, short, as_typed, total, dues, nonzero, number, percent),
    *(day, moment, clock, age, ago, local),
)
