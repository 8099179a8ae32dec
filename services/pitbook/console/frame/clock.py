"""The casino's clock, as pages read it."""

from datetime import UTC, date, datetime

from pitbook.web.routes import current_book
from pitbook_domain.gaming_day import Calendar


def calendar() -> Calendar:
    return current_book().calendar


def casino() -> str:
    return current_book().settings.casino


def now() -> datetime:
    return datetime.now(UTC)


def today() -> date:
    """The gaming day under way."""
    return calendar().day_of(now())
