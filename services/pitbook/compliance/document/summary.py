"""As much of a report as a person reads: the PDF and the page are both drawn from this."""

import heapq
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from msgspec import Struct

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Row, Section
from pitbook.compliance.sections import SECTIONS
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
    return Summary(report.head, report.lengths, rows, by_code, attention)


def _shown(section: Section, rows: Iterator[Row]) -> list[Row]:
    if section.weight is None:
        return list(islice(rows, None if section.is_shown_whole else ROWS_SHOWN))
    kept = heapq.nlargest(ROWS_SHOWN, rows, key=section.weight)
    return sorted(kept, key=lambda row: (row.get("at") or "", section.key_of(row)))
