"""What is refused, and what is asked about, before an entry is keyed in."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

from pitbook.cashier.counts.entries import figure_of
from pitbook.console.frame import _
from pitbook.console.frame.clock import calendar, now, today
from pitbook.console.frame.formats import amount, clock, moment
from pitbook.console.frame.formats import day as written
from pitbook_domain.counts.timeline import is_closer, is_opener
from pitbook_domain.errors import FieldError
from pitbook_domain.events import CreditSent, DropCounted, Event, FillReceived

# A desk's clock may be a little ahead of the server's.
_SLACK = timedelta(minutes=5)
_ONE_DAY = timedelta(days=1)
_COUNTS = ("chips_counted", "table_closed")


def check_time(kind: str, day: date, at: datetime | None) -> None:
    """`day` is the one that the entry is meant for. Its time decides which count it falls in."""
    if day > today():
        raise FieldError(_("{day} has not begun.", day=written(day)), "day")
    if at is not None and at > now() + _SLACK:
        raise FieldError(_("That time is still to come."), "at")
    if kind == "drop_counted":
        return
    if at is None:
        if day != today():
            raise FieldError(_("This is for {day}, so say when it was.", day=written(day)), "at")
        return
    falls_on = calendar().day_of(at)
    # A count is often taken just after the next gaming day has begun.
    if falls_on != day and not (kind in _COUNTS and falls_on == day + _ONE_DAY):
        cause = _(
            "That time is in the gaming day {other}, and this is for {day}.",
            other=written(falls_on),
            day=written(day),
        )
        raise FieldError(cause, "at")


def check_opener(entries: Sequence[Event], at: datetime) -> None:
    """A count has one opener, so a second with no closer between them would change nothing."""
    marks = [event for event in entries if is_opener(event) or is_closer(event)]
    before, after = [e for e in marks if e.at <= at], [e for e in marks if e.at > at]
    for neighbour in (*before[-1:], *after[:1]):
        if is_opener(neighbour):
            cause = _(
                "This table already has an opener of {amount}, at {time}. Correct that entry.",
                amount=amount(neighbour.chips),
                time=clock(neighbour.at).striptags(),
            )
            raise FieldError(cause, "chips")


def doubts_about_time(kind: str, day: date, at: datetime | None) -> Iterator[str]:
    """A picker offers the present time, and a count at that time takes in today's play."""
    if kind in _COUNTS and at is not None and (falls_on := calendar().day_of(at)) != day:
        yield _(
            "That time is in the gaming day {other}. All play until {time} will count for {day}.",
            other=written(falls_on),
            time=moment(at).striptags(),
            day=written(day),
        )


def doubts_about(event: dict[str, str], entries: Sequence[Event]) -> Iterator[str]:
    """Entries of the same table and day that make this one look like a repeat."""
    for entry in entries:
        figure = amount(figure_of(entry))
        if isinstance(entry, DropCounted) and event["type"] == entry.type:
            yield _("It already has a drop of {amount}. The two will be added up.", amount=figure)
        elif isinstance(entry, FillReceived | CreditSent) and event.get("slip") == entry.slip:
            yield _("It already has slip {slip}, for {amount}.", slip=entry.slip, amount=figure)
        elif is_closer(entry) and event["type"] in _COUNTS:
            yield _(
                "It was counted at {amount}, at {time}. The later count will be the day's closer.",
                amount=figure,
                time=clock(entry.at).striptags(),
            )
