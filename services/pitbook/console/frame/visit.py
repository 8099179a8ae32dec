"""What a page knows of the request that it answers: the casino's clock and who is reading."""

from datetime import UTC, date, datetime

from flask import current_app

from pitbook_domain.gaming_day import Calendar


def calendar() -> Calendar:
    found: Calendar = current_app.extensions["calendar"]
    return found


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    """The gaming day under way."""
    return calendar().day_of(now())
