"""A month of gaming days."""

import re
from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from pitbook_domain.admission.values import FIRST_DAY, LAST_DAY
from pitbook_domain.errors import FieldError, Message, quoted

_WRITTEN = re.compile(r"([0-9]{4})-(0[1-9]|1[0-2])")


class Month(NamedTuple):
    year: int
    number: int

    @staticmethod
    def of(day: date) -> "Month":
        return Month(day.year, day.month)

    @property
    def first_day(self) -> date:
        return date(self.year, self.number, 1)

    @property
    def last_day(self) -> date:
        return date(self.year, self.number, monthrange(self.year, self.number)[1])

    @property
    def days(self) -> list[date]:
        return [date(self.year, self.number, day) for day in range(1, self.last_day.day + 1)]

    @property
    def before(self) -> "Month":
        return Month.of(self.first_day - timedelta(days=1))

    @property
    def after(self) -> "Month":
        return Month.of(self.last_day + timedelta(days=1))

    def __str__(self) -> str:
        return f"{self.year:04}-{self.number:02}"


def read_month(text: str) -> Month:
    if not (found := _WRITTEN.fullmatch(text)):
        cause = Message("{text} is no month. Write it as 2026-03.", text=quoted(text))
        raise FieldError(cause, "month")
    month = Month(int(found[1]), int(found[2]))
    if not Month.of(FIRST_DAY) <= month < Month.of(LAST_DAY):
        raise FieldError(Message("The year {year} cannot be right.", year=month.year), "month")
    return month
