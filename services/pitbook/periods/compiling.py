"""A month's report as the book now stands, or as it was closed."""

from datetime import UTC, date, datetime
from hashlib import sha256
from typing import NamedTuple

import msgspec

from pitbook.cashier.counts.queries import counts_between
from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.section import Row, Section, write_moment
from pitbook.compliance.document.summary import Summary
from pitbook.log.blobs import read_all
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.periods import figures, layout
from pitbook.periods.adjustments import Adjustment, adjustments_of
from pitbook.periods.blockers import Blocker, blockers_of
from pitbook.periods.sections import ADJUSTMENTS, BLOCKERS, DAYS, SECTIONS, TABLES, TITLE, TOTALS
from pitbook.periods.state import Closing, Periods
from pitbook_domain.months import Month


class Draft(NamedTuple):
    # It holds every row.
    summary: Summary
    blockers: list[Blocker]

    @property
    def fingerprint(self) -> str:
        figures = [rows for name, rows in self.summary.rows.items() if SECTIONS[name].is_compared]
        return sha256(msgspec.json.encode(figures)).hexdigest()


def today(book: Book) -> date:
    return book.calendar.day_of(datetime.now(UTC))


def draft_of(book: Book, connection: Connection, periods: Periods, month: Month) -> Draft:
    """Of a month that is not closed, in one snapshot."""
    counts = counts_between(connection, month.first_day, month.last_day)
    lines = figures.lines_of(connection, month, counts)
    closed = periods.closed
    earlier = [each for each in closed if each < month]
    reached = adjustments_of(connection, book.calendar, closed, *earlier)
    taken = [each for each in reached if each.taken_by == month]
    blockers = blockers_of(connection, month, today(book), counts)
    rows = {
        BLOCKERS.name: _rows(BLOCKERS, [blocker._asdict() for blocker in blockers]),
        TOTALS.name: _rows(TOTALS, figures.totals(lines, taken)),
        ADJUSTMENTS.name: adjustment_rows(taken),
        TABLES.name: _rows(TABLES, figures.by_table(lines)),
        DAYS.name: _rows(DAYS, figures.by_day(lines)),
    }
    head = {
        "title": TITLE,
        "casino": book.settings.casino,
        "month": str(month),
        "from": write_moment(book.calendar.start_of(month.first_day)),
        "to": write_moment(book.calendar.end_of(month.last_day)),
        "timezone": book.calendar.on(month.first_day).zone.key,
        "status": periods[month].status,
        **dict.fromkeys(("closing", "proposed_by", "approved_by")),
        "issued_at": write_moment(datetime.now(UTC)),
        "summary": layout.answer(rows, report_words()),
    }
    lengths = {name: len(own) for name, own in rows.items()}
    attention = {
        line.name: line.count(rows[name])
        for name, section in SECTIONS.items()
        for line in section.attention
    }
    return Draft(Summary(head, lengths, rows, {}, attention), blockers)


def as_closed(connection: Connection, closing: Closing) -> Draft:
    digest = closing.event.summary
    return Draft(msgspec.json.decode(read_all(connection, [digest])[digest], type=Summary), [])


def adjustment_rows(adjustments: list[Adjustment]) -> list[Row]:
    found = [
        each._asdict() | {"month": str(Month.of(each.day)), "currency": each.win.unit.code}
        for each in adjustments
    ]
    return _rows(ADJUSTMENTS, found)


def _rows(section: Section, found: list[Row]) -> list[Row]:
    return sorted(map(section.row, found), key=section.key_of)
