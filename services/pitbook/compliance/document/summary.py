"""As much of a report as a person reads: the PDF and the page are both drawn from this."""

import heapq
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Row, Section
from pitbook.compliance.sections import CHANGES, SECTIONS
from pitbook.compliance.sections.exceptions import EXCEPTIONS, count_by_code

ROWS_SHOWN = 60


class Summary(Struct):
    """It is stored with its version."""

    head: dict[str, Any]
    lengths: dict[str, int]
    # Of a long section, the rows that matter most.
    rows: dict[str, list[Row]]
    exceptions_by_code: dict[str, int]
    # How many things of each kind ask for someone's attention.
    attention: dict[str, int]
    # Of all its changes and all its late entries, shown or not.
    causes: list[str] = []
    keyed_by: list[str] = []


def summarise(report: Report, known: Mapping[str, Section] = SECTIONS) -> Summary:
    sections = [known[name] for name in report.lengths]
    rows = {
        section.name: [
            row
            for keeps in section.shown_apart
            for row in _shown(section, filter(keeps, report.rows(section)))
        ]
        for section in sections
    }
    attention = {
        line.name: line.count(report.rows(section))
        for section in sections
        for line in section.attention
    }
    by_code = count_by_code(report.rows(EXCEPTIONS))
    causes = {code for row in report.rows(CHANGES) for code in row["causes"].split()}
    keyed_by = {name for row in report.rows(EXCEPTIONS) if (name := row.get("entered_by"))}
    return Summary(
        report.head, report.lengths, rows, by_code, attention, sorted(causes), sorted(keyed_by)
    )


def _shown(section: Section, rows: Iterator[Row]) -> list[Row]:
    if section.weight is None:
        return list(islice(rows, None if section.is_shown_whole else ROWS_SHOWN))
    weight = section.weight
    kept = heapq.nlargest(ROWS_SHOWN, enumerate(rows), key=lambda pair: weight(pair[1]))
    return [row for _, row in sorted(kept, key=lambda pair: (pair[1].get("at") or "", pair[0]))]
