"""The kinds of value that requests hold, each with its limits."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from flask import has_app_context
from marshmallow import ValidationError, fields
from marshmallow.validate import Length, OneOf

from pitbook.web.routes import current_book
from pitbook.words import LANGUAGES
from pitbook_domain.admission.shape import number_as_text
from pitbook_domain.admission.values import EARLIEST_ASKED, FIRST_DAY, LAST_DAY, in_utc
from pitbook_domain.errors import FieldError, Message
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.leap_seconds import without_leap_second

# In a query string an offset's unescaped "+" arrives as a space.
_LOST_PLUS = re.compile(r"(?<=[T ]\d\d:\d\d)(:[\d.]+)? (?=\d\d:?\d\d$)")


class Text(fields.String):
    def __init__(self, max_length: int = 128, **options: Any) -> None:
        super().__init__(validate=Length(1, max_length), **options)


class Language(fields.String):
    def __init__(self) -> None:
        super().__init__(load_default="en", validate=OneOf(LANGUAGES))


class Amount(fields.String):
    """Loads as decimal text. `Unit.read` checks it once its unit is known."""

    def __init__(self, **options: Any) -> None:
        super().__init__(metadata={"example": "12.50", **options.pop("metadata", {})}, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> str:
        if type(value) in (int, Decimal):
            return number_as_text(value)
        return super()._deserialize(value, attr, data, **options)


class Day(fields.Date):
    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> date:
        try:
            return read_day(value)
        except FieldError as error:
            raise ValidationError(error.message) from None


class Time(fields.DateTime):
    """A time without an offset is the casino's local time.

    A date alone is no time, except that `from` and `to` take it as that whole gaming day.
    """

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> datetime:
        try:
            return read_time(value, attr, current_book().calendar if has_app_context() else None)
        except FieldError as error:
            raise ValidationError(error.message) from None


def read_time(text: str, field: str | None, calendar: Calendar | None) -> datetime:
    try:
        if len(text) <= len("2026-03-14"):
            return _edge_of_day(text, field, calendar)
        moment = datetime.fromisoformat(without_leap_second(_LOST_PLUS.sub(r"\1+", text)))
        if moment.tzinfo is None:
            in_utc(moment.replace(tzinfo=UTC), EARLIEST_ASKED)
            moment = calendar.moment_of(moment) if calendar else moment.replace(tzinfo=UTC)
        return in_utc(moment, EARLIEST_ASKED)
    except FieldError:
        raise
    except (TypeError, ValueError):
        raise FieldError(Message("Give a time, as in 2026-03-14T20:00:00Z.")) from None


def _edge_of_day(text: str, field: str | None, calendar: Calendar | None) -> datetime:
    if calendar and field == "from":
        return calendar.start_of(read_day(text))
    if calendar and field == "to":
        return calendar.end_of(read_day(text))
    raise ValueError(text)


def read_day(text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except (TypeError, ValueError):
        raise FieldError(Message("Give a date, as in 2026-03-14."), "day") from None
    if not FIRST_DAY <= day < LAST_DAY:
        raise FieldError(Message("The year {year} cannot be right.", year=day.year), "day")
    return day
