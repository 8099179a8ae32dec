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
from pitbook.compliance.document.section import write_moment
from pitbook.compliance.sections import CHANGES, SECTIONS
from pitbook.compliance.sections.figures import figures_of
from pitbook.compliance.sections.head import TITLE
from pitbook.compliance.sections.play import DEALERS, TOTALS
from pitbook.compliance.sections.source import Source
from pitbook.compliance.staleness import fingerprint_of
from pitbook.compliance.versions import (
    first_version_before,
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

    @property
    def is_new_version(self) -> bool:
        moved = ((row["section"], row["field"]) for row in self.report.rows(CHANGES))
        return self.report.head["version"] == 1 or not _BLAME.issuperset(moved)


def compile_report(book: Book, day: date, by: str, settled_at: datetime, folder: Path) -> Draft:
    """Everything recorded before `settled_at` must have been settled."""
    with book.snapshot() as connection:
        versions = versions_of(connection, day)
        earlier = versions[-1] if versions else first_version_before(connection, day)
        previous = load_baseline(connection, earlier) if earlier else None
        source = Source(book, connection, day, previous)
        report = Report(folder / "new", _head(source, len(versions) + 1, by, settled_at))
        for section in SECTIONS.values():
            report.fill(section, section.rows(source))
        if tables := source.once(figures_of).not_modelled:
            report.head["not_modelled"] = tables
        words = report_words()
        said = layout.answer(list(report.rows(TOTALS)), words)
        report.head["summary"] = " ".join([said, *layout.not_modelled(report.head, words)])
        baseline = source.once(baseline_of)
        if versions and previous:
            old = load_report(connection, versions[-1], folder / "old")
            causes = causes_since(connection, old, previous, report, baseline)
            report.fill(CHANGES, changes_between(old, report, causes))
        return Draft(report, baseline, fingerprint_of(source))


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
