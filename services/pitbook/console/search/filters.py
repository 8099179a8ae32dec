"""Turns the search form into a filter. A patron knows a table and a rough time, not a round id."""

import re
from datetime import UTC, date, datetime, time, timedelta

from pitbook.console.frame import _, typed, typed_day, typed_number
from pitbook.console.frame.clock import calendar, now, today
from pitbook.rounds.queries import RoundFilter
from pitbook_domain.errors import FieldError, quoted

MARGINS = (2, 5, 10, 20)
USUAL_MARGIN = 10
_MAX_MINUTES = 7 * 24 * 60
_TIME = re.compile(r"([01]?[0-9]|2[0-3])[:h.]?([0-5][0-9])(?::[0-5][0-9])?")


def wanted_rounds() -> tuple[RoundFilter, datetime | None]:
    """The filter, and the moment that was asked for, if one was."""
    day = typed_day("day")
    moments = _moments(day)
    margin = timedelta(minutes=min(typed_number("margin") or USUAL_MARGIN, _MAX_MINUTES))
    wanted = RoundFilter(
        # The margin may reach into the next gaming day.
        day=None if moments else day,
        since=min(moments) - margin if moments else None,
        until=max(moments) + margin if moments else None,
        table=typed("table"),
        player=typed("player"),
        round=typed("round"),
        currency=(code := typed("currency")) and code.upper(),
        brand=typed("brand"),
        dealer=typed("dealer"),
        shoe=typed("shoe"),
        status=typed("status"),
        finding=typed("finding"),
    )
    return wanted, max(moments, default=None)


def _moments(day: date | None) -> list[datetime]:
    if (text := typed("time")) is not None:
        if typed("ago") is not None:
            raise FieldError(_("Give the minutes or the time, and not both."), "ago")
        match = _TIME.fullmatch(text)
        if match is None:
            raise FieldError(_("{text} is no time. Write it as 21:40.", text=quoted(text)), "time")
        wall = time(int(match[1]), int(match[2]))
        moments = _on_day(day or today(), wall)
        is_still_to_come = day is None and min(moments) > now() + timedelta(minutes=USUAL_MARGIN)
        return _on_day(today() - timedelta(days=1), wall) if is_still_to_come else moments
    minutes = typed_number("ago")
    if minutes is not None and minutes > _MAX_MINUTES:
        raise FieldError(_("For over a week ago, give the day and the time."), "ago")
    if minutes is None:
        return []
    moment = now() - timedelta(minutes=minutes)
    if day not in (None, calendar().day_of(moment)):
        cause = _("Those minutes do not reach that gaming day. Clear one, or give a time.")
        raise FieldError(cause, "ago")
    return [moment]


def _on_day(day: date, wall: time) -> list[datetime]:
    """Both readings of a time, which differ in the hour when the clocks go back."""
    casino = calendar().on(day)
    local = datetime.combine(day + timedelta(days=wall < casino.day_starts), wall, casino.zone)
    return [local.replace(fold=fold).astimezone(UTC) for fold in (0, 1)]
