"""Amounts, numbers and times as the reader writes them. Times are in the casino's zone."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from markupsafe import Markup

from pitbook.console.frame.language import _, language, words
from pitbook.console.frame.visit import calendar, now
from pitbook.words import Words
from pitbook_domain.money import write_amount

NOTHING = "—"
_MINUS = "\N{MINUS SIGN}"
Number = str | int | Decimal
Moment = str | datetime


def amount(value: str | int | None, currency: str | None = None, *, signed: bool = False) -> str:
    """Decimal text as the API gives it, or minor units with their currency."""
    if value is None:
        return NOTHING
    if isinstance(value, int):
        if currency is None:
            raise TypeError("Minor units cannot be shown without their currency.")
        value = write_amount(value, currency)
    text = number(value, len(value.partition(".")[2]))
    return f"+{text}" if signed and Decimal(value) > 0 else text


def money(
    value: str | int | None, currency: str | None = None, *, code: bool = False, due: bool = False
) -> Markup:
    """An amount whose digits line up. One that is `due` is signed, and stands out unless zero."""
    marked = " marked" if due and value is not None and Decimal(value) else ""
    shown = Markup.escape(amount(value, currency, signed=due))
    if code and currency and value is not None:
        shown += Markup("&nbsp;<small>{}</small>").format(currency)
    return Markup('<span class="money{}">{}</span>').format(marked, shown)


def total(rows: Iterable[Mapping[str, Any]], figure: str) -> str | None:
    """The sum of one amount over some rows, or None if any of them is not yet known."""
    figures = [row.get(figure) for row in rows]
    if not figures or None in figures:
        return None
    return f"{sum(Decimal(str(each)) for each in figures):f}"


def nonzero(value: str | None) -> bool:
    return value is not None and Decimal(value) != 0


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


def moment(value: Moment | None) -> Markup:
    return _time(value, "d MMM y, HH:mm:ss")


def clock(value: Moment | None) -> Markup:
    return _time(value, "HH:mm:ss")


def span(length: timedelta) -> str:
    return words().duration(length)


def age(value: Moment) -> str:
    """How long ago, without the "ago"."""
    return span(max(now() - local(value), timedelta()))


def ago(value: Moment | None) -> Markup:
    if value is None:
        return Markup.escape(NOTHING)
    is_recent = now() - local(value) < timedelta(seconds=10)
    return _tag(local(value), _("just now") if is_recent else _("{age} ago", age=age(value)))


def local(value: Moment) -> datetime:
    found = datetime.fromisoformat(value) if isinstance(value, str) else value
    return found.astimezone(calendar().zone)


def _time(value: Moment | None, pattern: str) -> Markup:
    if value is None:
        return Markup.escape(NOTHING)
    wall = local(value)
    return _tag(wall, Words(language(), zone=calendar().zone).moment(wall, pattern))


def _tag(wall: datetime, text: str) -> Markup:
    exact = wall.isoformat(timespec="seconds")
    return Markup('<time datetime="{0}" title="{0}">{1}</time>').format(exact, text)


FILTERS = (amount, money, total, nonzero, number, percent, day, moment, clock, age, ago, local)
