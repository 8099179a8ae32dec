"""A day's report, cut from one snapshot and set against the version before it."""

from datetime import date, datetime
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from pitbook.compliance.cutting import incidents, ledger, oversight
from pitbook.compliance.cutting.amendments import amendments
from pitbook.compliance.cutting.basis import Basis, basis_of, causes_since, earlier_days_changed
from pitbook.compliance.cutting.figures import figures_of
from pitbook.compliance.cutting.large_cash import large_cash
from pitbook.compliance.document import layout, sections
from pitbook.compliance.document.comparison import changes_between
from pitbook.compliance.document.report import Report, write_moment
from pitbook.compliance.document.words import Words
from pitbook.compliance.shelf import first_version_before, load_basis, load_report, versions_of
from pitbook.compliance.staleness import fingerprint_of
from pitbook.compliance.thresholds import Thresholds
from pitbook.log.book import Book
from pitbook.log.database import Connection


class Cut(NamedTuple):
    report: Report
    basis: Basis
    fingerprint: str

    @property
    def is_news(self) -> bool:
        return self.report.head["version"] == 1 or self.report.lengths["changes"] > 0


def cut(book: Book, day: date, by: str, settled_at: datetime, folder: Path) -> Cut:
    """Everything recorded before `settled_at` must have been settled."""
    thresholds, calendar = Thresholds.of(book.settings), book.calendar
    with book.snapshot() as connection:
        versions = versions_of(connection, day)
        ((now,),) = connection.execute("SELECT now()").fetchall()
        head = {
            "title": Words("en").say("title"),
            "casino": book.settings.casino,
            "day": day.isoformat(),
            "from": write_moment(calendar.start_of(day)),
            "to": write_moment(calendar.end_of(day)),
            "timezone": calendar.zone.key,
            "version": len(versions) + 1,
            "issued_at": write_moment(now),
            "issued_by": by,
            "complete": settled_at >= calendar.end_of(day),
        }
        report, basis = (
            Report(folder / "new", head | thresholds.as_stated()),
            basis_of(connection, day),
        )
        _fill(book, connection, report, basis, thresholds)
        if earlier := versions[-1] if versions else first_version_before(connection, day):
            then = load_basis(connection, earlier)
            report.fill(sections.EARLIER_DAYS_CHANGED, earlier_days_changed(then, basis))
        if versions:
            old = load_report(connection, versions[-1], folder / "old")
            causes = causes_since(connection, old, then, report, basis)
            report.fill(sections.CHANGES, changes_between(old, report, causes))
        return Cut(report, basis, fingerprint_of(book, connection, day))


def _fill(
    book: Book, connection: Connection, report: Report, basis: Basis, thresholds: Thresholds
) -> None:
    day = basis.day
    totals, tables, dealers = figures_of(connection, day)
    report.head["summary"] = layout.answer(totals, Words("en"))
    report.fill(sections.TOTALS, totals)
    report.fill(sections.TABLES, tables)
    report.fill(sections.DEALERS, dealers)
    exceptions = (amendments, incidents.findings, incidents.voids)
    report.fill(
        sections.EXCEPTIONS, chain.from_iterable(read(connection, day) for read in exceptions)
    )
    report.fill(sections.OPEN_ROUNDS, incidents.open_rounds(connection, day))
    report.fill(sections.LARGE_CASH, large_cash(connection, day, thresholds))
    currencies = [total["currency"] for total in totals]
    report.fill(
        sections.LARGE_WINS, incidents.large_wins(connection, day, currencies, thresholds.win)
    )
    report.fill(sections.TRIAL_BALANCE, ledger.trial_balance(connection, day))
    report.fill(sections.BREAKS, oversight.breaks(connection, day))
    report.fill(sections.MONTH, ledger.month_rows(basis.wins, day))
    for section, rows in oversight.short_sections(book, connection, day):
        report.fill(section, rows)
