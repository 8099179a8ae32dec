"""As much of a report as a person reads: the PDF and the page are both drawn from this."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import islice
from typing import Any

from msgspec import Struct

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.sections import EXCEPTIONS, SECTIONS, Row, Section

ROWS_SHOWN = 60


class Summary(Struct):
    head: dict[str, Any]
    lengths: dict[str, int]
    # Of a long section, the rows that matter most.
    rows: dict[str, list[Row]]
    exceptions_by_code: dict[str, int]
    # How many things of each kind ask for someone's attention.
    attention: dict[str, int]


def summarise(report: Report) -> Summary:
    kinds: Counter[str] = Counter()
    codes: Counter[str] = Counter()
    new_approvers = set()
    for row in report.rows(EXCEPTIONS):
        kinds[row["kind"]] += 1
        codes[row["code"] if row["kind"] == "finding" else row["kind"]] += 1
        if row["new_approver"]:
            new_approvers.add(row["amendment"])

    def count(name: str, holds: Callable[[Row], object]) -> int:
        return sum(1 for row in report.rows(SECTIONS[name]) if holds(row))

    attention = {
        "findings": kinds["finding"],
        "voids": kinds["void"],
        "amendments": kinds["amendment"],
        "new_approvers": len(new_approvers),
        "disputes": count("disputes", lambda row: row["status"] == "open"),
        "open_rounds": report.lengths["open_rounds"],
        "variances": count("tables", lambda row: _size(row, "variance")),
        "breaks": report.lengths["breaks"],
        "large_cash": report.lengths["large_cash"],
        "large_wins": report.lengths["large_wins"],
        "alerts": count("alerts", lambda row: row["status"] != "dismissed"),
        "earlier_days_changed": report.lengths["earlier_days_changed"],
    }
    rows = {
        name: _foremost(section, report.rows(section))
        for name, section in SECTIONS.items()
        if section is not EXCEPTIONS
    }
    # Picked apart, so that a mass refund cannot crowd out the findings, nor they the amendments.
    rows["exceptions"] = [
        row
        for kinds_shown in (("amendment",), ("finding", "void"))
        for row in _foremost(
            EXCEPTIONS, (r for r in report.rows(EXCEPTIONS) if r["kind"] in kinds_shown)
        )
    ]
    return Summary(report.head, report.lengths, rows, dict(codes.most_common()), attention)


def _size(row: Row, *names: str) -> Decimal:
    return max(abs(Decimal(row[name] or 0)) for name in names)


_WEIGHTS: dict[str, Callable[[Row], Any]] = {
    "tables": lambda row: _size(row, "win", "variance"),
    "dealers": lambda row: (_size(row, "underpaid", "overpaid"), row["errors"]),
    "exceptions": lambda row: (bool(row["new_approver"]), _size(row, "amount")),
    "disputes": lambda row: (row["status"] == "open", row["age_days"]),
    "open_rounds": lambda row: _size(row, "staked"),
    "breaks": lambda row: _size(row, "difference"),
    "large_cash": lambda row: _size(row, "cash_in", "cash_out"),
    "large_wins": lambda row: _size(row, "won"),
    "trial_balance": lambda row: _size(row, "balance"),
}


def _foremost(section: Section, rows: Iterator[Row]) -> list[Row]:
    if section.name in ("totals", "month"):
        return list(rows)
    if section.name not in _WEIGHTS:
        return list(islice(rows, ROWS_SHOWN))
    kept = heapq.nlargest(ROWS_SHOWN, rows, key=_WEIGHTS[section.name])
    return sorted(kept, key=lambda row: (row.get("at") or "", section.key_of(row)))
