"""The first release kept no settings in the book. Its reports say which ones each day had."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pitbook.calendars import fits_latest_play
from pitbook.compliance.thresholds import Thresholds
from pitbook.compliance.versions import Version, all_versions, load_summary
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.kept_settings import Period, always, changed_from, keep_first, read_periods
from pitbook.log.publishing import SHELL

_Head = dict[str, Any]


def inherit_settings(book: Book) -> None:
    """Take what the book does not keep yet from the reports that its servers issued.

    A shell may have lacked the servers' settings, so what it issued is not asked.
    """
    with book.connection() as connection:
        if not read_periods(connection, "thresholds"):
            periods = _stated(connection, _by_servers(connection), _thresholds_in)
            if periods:
                keep_first(connection, "thresholds", periods)
        if not read_periods(connection, "calendar"):
            periods = _stated(connection, _by_servers(connection), _calendar_in)
            if periods and fits_latest_play(connection, periods):
                keep_first(connection, "calendar", periods)
                book.forget_calendar()


def fix_thresholds(book: Book) -> None:
    """A book that keeps none yet takes those of its reports, or else of the settings."""
    inherit_settings(book)
    with book.connection() as connection:
        if not read_periods(connection, "thresholds"):
            periods = _stated(connection, all_versions(connection), _thresholds_in)
            own = Thresholds.of(book.settings).as_settings()
            keep_first(connection, "thresholds", periods or always(own))


def _by_servers(connection: Connection) -> list[Version]:
    return [version for version in all_versions(connection) if version.issued_by != SHELL]


def _stated(
    connection: Connection, versions: Sequence[Version], read: Callable[[_Head], dict[str, str]]
) -> list[Period]:
    periods: list[Period] = []
    for day, latest in {version.day: version for version in versions}.items():
        periods = changed_from(periods, day, read(load_summary(connection, latest).head))
    return periods


def _thresholds_in(head: _Head) -> dict[str, str]:
    return {
        "large_cash": head["large_cash_above"],
        "large_cash_inclusive": str(head["large_cash_inclusive"]).lower(),
        "large_cash_tenders": ",".join(head["large_cash_tenders"]),
        "large_win": head["large_win_from"],
    }


def _calendar_in(head: _Head) -> dict[str, str]:
    zone = ZoneInfo(head["timezone"])
    # Where the clocks jumped over one end, that end reads late.
    starts = min(
        datetime.fromisoformat(head[end]).astimezone(zone).time() for end in ("from", "to")
    )
    return {"timezone": zone.key, "day_starts": f"{starts:%H:%M}"}
