"""The sample casino's closed month, and the fill slip that turned up afterwards."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from pitbook.amendments import service as amendments
from pitbook.amendments.queries import search as find_amendments
from pitbook.demo import casino, staff
from pitbook.log.book import Book
from pitbook.periods import account_map, late_entries, queries, service
from pitbook.recording.service import record_values
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.months import Month
from pitbook_domain.round.view import write_time
from pitbook_domain.simulation import WireEvent

# It has no feed, so a month of it is a few counts and costs the start next to nothing.
TABLE = "TERRACE"

# By day of the month: the drop and the win.
_EVENINGS = {6: (5200, 910), 7: (6800, 1340), 13: (4100, -385), 14: (7300, 1725), 20: (5900, 640)}
_SLIP_LOST_ON = 14
_ACCOUNTS = {
    "cash": "Assets:Cash",
    "cage": "Assets:Chips:Cage",
    "table:*:chips": "Assets:Chips:{table}",
    "table:*:drop": "Assets:Drop boxes:{table}",
    "table:*:win": "Revenue:Blackjack:{table}",
    "table:*:variance": "Expenses:Variance:{table}",
    "table:*:due": "Liabilities:Due to players",
    "table:*:in_play": "Liabilities:Stakes in play",
}


def month_of(calendar: Calendar, began: datetime) -> Month:
    """The last one before the sample's other play, which is left with work to do."""
    return Month.of(casino.ended_days(calendar, began)[0]).before


def close_and_adjust(book: Book, began: datetime) -> None:
    """A start that was interrupted may have done any part of it."""
    month = month_of(book.calendar, began)
    record_values(book, staff.user(book, "feed"), list(_counts(book.calendar, month)))
    account_map.set_map(book, "compliance", _ACCOUNTS)
    status = queries.read(book, month).period.status
    if status == "open":
        service.propose_closing(book, "compliance", month)
    if status != "closed":
        service.approve_closing(book, "supervisor", month)
    at = _at(book.calendar, month.first_day.replace(day=_SLIP_LOST_ON), 90)
    fill = {"type": "fill_received", "table": TABLE, "at": at, "amount": "500.00", "slip": "T-1"}
    reason = "The slip was found in the cage after the month was closed."
    earlier = find_amendments(book, table=TABLE)["items"]
    found = earlier[0] if earlier else late_entries.propose(book, "cashier", month, fill, reason)
    if found["status"] == "proposed":
        amendments.approve(book, "supervisor", found["id"])


def _counts(calendar: Calendar, month: Month) -> Iterator[WireEvent]:
    chips = 40_000
    for number, (drop, win) in _EVENINGS.items():
        day = month.first_day.replace(day=number)
        opener, chips = chips, chips - drop + win
        yield from casino.untracked_evening(calendar, TABLE, day, opener, drop, chips)


def _at(calendar: Calendar, day: date, minutes: int) -> str:
    return write_time(casino.evening_of(calendar, day) + timedelta(minutes=minutes))
