"""An empty book's first steps: its time zone, its staff and a first table."""

from collections import Counter
from zoneinfo import available_timezones

from flask import render_template, url_for
from flask.typing import ResponseReturnValue

from pitbook.access.guard import current_user
from pitbook.access.service import list_users
from pitbook.calendars import has_play
from pitbook.compliance.changing_settings import choose_first_calendar
from pitbook.console.frame import Area, _, done, typed
from pitbook.console.frame.clock import calendar
from pitbook.tables.queries import table_names
from pitbook.web.routes import current_book

area = Area(__name__)

# Two operators, since one approves what the other proposes.
_NEEDED = Counter(operator=2, cashier=1, compliance=1)


@area.page("/setup", roles=["admin"])
def steps() -> ResponseReturnValue:
    book = current_book()
    staff = Counter(
        role for user in list_users(book) if not user.is_disabled for role in user.roles
    )
    with book.connection() as connection:
        return render_template(
            "setup/steps.html",
            calendar=calendar(),
            zones=sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC"),
            is_fixed=has_play(connection),
            lacking=_NEEDED - staff,
            tables=table_names(connection),
        )


@area.action("/setup/calendar", roles=["admin"], back=steps)
def choose_calendar() -> ResponseReturnValue:
    zone, starts = typed("timezone") or "", typed("day_starts") or ""
    choose_first_calendar(current_book(), current_user().name, zone, starts)
    message = _("The gaming day starts at {time}, in {zone}.", time=starts, zone=zone)
    return done(message, url_for(".steps"))
