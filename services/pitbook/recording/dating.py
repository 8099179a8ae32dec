"""The time, the gaming day and the format of an event that the book itself makes."""

from datetime import datetime
from typing import TypedDict

from pitbook_domain.catalogue import FORMAT_VERSION
from pitbook_domain.gaming_day import Calendar


class Dated(TypedDict):
    at: datetime
    gaming_day: str
    v: int


def dated(now: datetime, calendar: Calendar) -> Dated:
    return {"at": now, "gaming_day": calendar.day_of(now).isoformat(), "v": FORMAT_VERSION}
