"""Reads what a person typed into a form or a filter. An empty field is None."""

import re
from datetime import UTC, date, datetime

from flask import request

from pitbook.console.frame.clock import calendar
from pitbook.console.frame.language import _, words
from pitbook.days import Days
from pitbook.errors import InvalidError
from pitbook.recording.histories import units_of
from pitbook.web.fields import read_day
from pitbook.web.routes import current_book
from pitbook_domain.admission.values import FIRST_DAY
from pitbook_domain.currencies import DECIMALS
from pitbook_domain.errors import FieldError, quoted
from pitbook_domain.leap_seconds import without_leap_second
from pitbook_domain.money import Unit

# From the month of the earliest gaming day.
_FIRST, _LAST = FIRST_DAY.replace(day=1), date(2999, 12, 31)
_GROUPING_SPACE = re.compile(r"(?<=[0-9])\s(?=[0-9]{3}(?![0-9]))")
_GROUPED = re.compile(
    r"-?[1-9][0-9]{0,2}(?P<mark>[.,])[0-9]{3}(?:(?P=mark)[0-9]{3})*"
    r"(?P<fraction>(?!(?P=mark))[.,][0-9]+)?"
)
_GROUP_DIGITS = 3
_COMMA_THOUSANDS = re.compile(r",[0-9]{3}")
_POINT_THOUSANDS = re.compile(r"^-?[1-9][0-9]{0,2}(\.[0-9]{3})+$")


def typed(name: str) -> str | None:
    source = request.form if request.method == "POST" else request.args
    text = source.get(name, "").strip().replace("\r\n", "\n")
    if "\x00" in text:
        raise FieldError(_("It holds a NUL character."), name)
    return text or None


def typed_amount(name: str, unit: Unit | None = None) -> str | None:
    """Decimal text with a point, for the use case to check against its currency."""
    text = typed(name)
    return None if text is None else with_decimal_point(text, name, unit)


def with_decimal_point(text: str, name: str, unit: Unit | None = None) -> str:
    """Reads an amount as any language's pages print it, unless it could be two amounts."""
    plain = _GROUPING_SPACE.sub("", text).replace("−", "-").removeprefix("+")
    own_mark = "," if words().decimal_mark == "." else "."
    if grouped := _GROUPED.fullmatch(plain):
        mark = grouped["mark"]
        is_sure = grouped["fraction"] or plain.count(mark) > 1
        has_too_many_decimals = unit is not None and unit.decimals < _GROUP_DIGITS
        # Only a comma: pages with a decimal comma group by spaces, so a lone point is a guess.
        if is_sure or (mark == own_mark == "," and has_too_many_decimals):
            return plain.replace(mark, "").replace(",", ".")
        # The other language's five thousand would pass for five, with a spare zero.
        if has_too_many_decimals and plain.endswith("0"):
            raise _two_ways(text, name)
    thousands = _COMMA_THOUSANDS if own_mark == "," else _POINT_THOUSANDS
    if ("," in plain and "." in plain) or thousands.search(plain):
        raise _two_ways(text, name)
    return plain.replace(",", ".")


def _two_ways(text: str, name: str) -> FieldError:
    cause = _("{text} can be read two ways. Leave out the thousands mark.", text=quoted(text))
    return FieldError(cause, name)


def unit_at(table: str | None, currency: str | None = None) -> Unit | None:
    """What an amount is typed in, if that is sure. A bet in another currency has its own scale."""
    if not table:
        return Unit(currency, DECIMALS[currency]) if currency and currency in DECIMALS else None
    own = units_of(current_book(), [table]).get(table)
    return own if own and currency in (None, own.code) else None


def is_same_amount(one: str, other: str) -> bool:
    """Whatever zeros end their decimals. Either may be text that is no amount at all."""
    bare = {text.rstrip("0").removesuffix(".") if "." in text else text for text in (one, other)}
    return len(bare) == 1


def typed_number(name: str) -> int | None:
    text = typed(name)
    if text is not None and not re.fullmatch("[0-9]{1,9}", text):
        raise FieldError(_("{text} is no whole number.", text=quoted(text)), name)
    return None if text is None else int(text)


def typed_day(name: str) -> date | None:
    found = _typed_time(name)
    return None if found is None else found.date()


def typed_days() -> Days:
    """The fields `from` and `to`, of which either may be left empty."""
    return Days(typed_day("from"), typed_day("to"))


def typed_range() -> tuple[date, date]:
    """The fields `from` and `to`, where both are needed."""
    first, last = typed_day("from"), typed_day("to")
    if first is None or last is None:
        raise InvalidError(_("Give the first day and the last."), "to" if first else "from")
    return read_day(first.isoformat()), read_day(last.isoformat())


def typed_moment(name: str) -> datetime | None:
    """A time on the casino's wall clock, unless it gives its own offset."""
    found = _typed_time(name)
    if found is None:
        return None
    try:
        return found.astimezone(UTC) if found.tzinfo else calendar().moment_of(found)
    except FieldError as error:
        message = _("The clocks changed at that time. Add its offset from UTC, as in +01:00.")
        raise FieldError(message, name) from error


def _typed_time(name: str) -> datetime | None:
    text = typed(name)
    if text is None:
        return None
    try:
        found = datetime.fromisoformat(without_leap_second(text))
    except ValueError:
        found = None
    if found is None or not _FIRST <= found.date() <= _LAST:
        raise FieldError(_("{text} is no date. Write it as 2026-03-14.", text=quoted(text)), name)
    return found
