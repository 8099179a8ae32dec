"""A day's report, compiled from one snapshot and set against the version before it."""

from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from pitbook.compliance.baseline import Baseline, baseline_of
from pitbook.compliance.causes import causes_since
from pitbook.compliance.document import layout
from pitbook.compliance.document.cells import report_words
from pitbook.compliance.document.comparison import changes_between
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Row, write_moment
from pitbook.compliance.sections import CHANGES, SECTIONS
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from pitbook.compliance.sections.figures import figures_of
from pitbook.compliance.sections.head import TITLE
from pitbook.compliance.sections.play import DEALERS, TOTALS
from pitbook.compliance.sections.source import Source
from pitbook.compliance.sections.unchecked import OUTSTANDING, UNAUDITED
from pitbook.compliance.staleness import fingerprint_of
from pitbook.compliance.versions import (
    first_version_before,
    last_fingerprint,
    load_baseline,
    load_report,
    versions_of,
)
from pitbook.log.book import Book

# These move alone only where the first release blamed a dealer for an amendment.
_BLAME = {(DEALERS.name, field) for field in ("errors", "underpaid", "overpaid")}


class Draft(NamedTuple):
    report: Report
    baseline: Baseline
    fingerprint: str
    # Whether the day has moved since it was last looked at.
    has_moved: bool = True

    @property
    def is_new_version(self) -> bool:
        changes = self.report.rows(CHANGES)
        return self.report.head["version"] == 1 or not all(map(self._comes_of_an_upgrade, changes))

    def _comes_of_an_upgrade(self, change: Row) -> bool:
        """The first release listed what a remedy made due as mispaid, and no late entry."""
        is_relisted = change["section"] == EXCEPTIONS.name and not self.has_moved
        return is_relisted or (change["section"], change["field"]) in _BLAME


def compile_report(book: Book, day: date, by: str, settled_at: datetime, folder: Path) -> Draft:
    """Everything recorded before `settled_at` must have been settled."""
    with book.snapshot() as connection:
        versions = versions_of(connection, day)
        earlier = versions[-1] if versions else first_version_before(connection, day)
        previous = load_baseline(connection, earlier) if earlier else None
        complete = next((version for version in versions if version.is_complete), None)
        first_issued = load_baseline(connection, complete) if complete else None
        source = Source(book, connection, day, previous, first_issued)
        report = Report(folder / "new", _head(source, len(versions) + 1, by, settled_at))
        for section in SECTIONS.values():
            report.fill(section, section.rows(source))
        if tables := source.once(figures_of).not_modelled:
            report.head["not_modelled"] = tables
        words = report_words()
        rows = {each.name: list(report.rows(each)) for each in (TOTALS, OUTSTANDING, UNAUDITED)}
        said = layout.answer(rows[TOTALS.name], words, rows[OUTSTANDING.name])
        caveats = [*layout.unchecked(rows, words), *layout.not_modelled(report.head, words)]
        report.head["summary"] = " ".join([said, *caveats])
        baseline = source.once(baseline_of)
        if versions and previous:
            old = load_report(connection, versions[-1], folder / "old")
            causes = causes_since(connection, old, previous, report, baseline)
            report.fill(CHANGES, changes_between(old, report, causes))
        fingerprint = fingerprint_of(source)
        return Draft(
            report, baseline, fingerprint, fingerprint != last_fingerprint(connection, day)
        )


def _head(source: Source, version: int, by: str, settled_at: datetime) -> dict[str, object]:
    # When the snapshot was taken.
    ((now,),) = source.connection.execute("SELECT now()").fetchall()
    return {
        "title": TITLE,
        "casino": source.book.settings.casino,
        "day": source.day.isoformat(),
        "from": write_moment(source.start),
        "to": write_moment(source.end),
        "timezone": source.book.calendar.on(source.day).zone.key,
        "version": version,
        "issued_at": write_moment(now),
        "issued_by": by,
        "complete": settled_at >= source.end,
        **source.thresholds.as_stated(),
    }
