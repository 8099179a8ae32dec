"""Reports as CSV and XLSX: one day's, or several days' one under the other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from typing import IO, Any, Literal
from zoneinfo import ZoneInfo

from pitbook.compliance.document.ranges import RANGE_TOTALS, range_totals
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Kind, Row, Section, as_text
from pitbook.compliance.sections import HEAD, SHEETS
from pitbook.compliance.sections.ledger import MONTH
from pitbook.files.writing import Column, CsvForm, Sheet, Value, csv_chunks, write_xlsx

_COLUMN_KINDS: dict[Kind, Literal["number", "date", "time"]] = {
    "integer": "number",
    "amount": "number",
    "ratio": "number",
    "day": "date",
    "moment": "time",
}
_WHICH_REPORT = (Column("report_day", "date"), Column("report_version", "number"))


def section_csv(
    reports: Sequence[Report], section: Section, form: CsvForm, *, dated: bool = False
) -> Iterator[bytes]:
    """With `dated`, each row says which report it comes from, and whether that is stale."""
    return csv_chunks(_columns(section, dated), _rows(reports, section, dated), form)


def write_workbook(
    out: IO[bytes],
    reports: Sequence[Report],
    made_at: datetime,
    *,
    dated: bool = False,
    sections: Mapping[str, Section] = SHEETS,
) -> None:
    sheets = (
        Sheet(name, _columns(section, dated), _rows(reports, section, dated))
        for name, section in sections.items()
    )
    write_xlsx(out, sheets, made_at)


def _columns(section: Section, dated: bool) -> list[Column]:
    own = [Column(name, _COLUMN_KINDS.get(c.kind, "text")) for name, c in section.columns.items()]
    if not dated or section is RANGE_TOTALS:
        return own
    return [*_WHICH_REPORT, *own, Column("report_stale")]


def _rows(reports: Sequence[Report], section: Section, dated: bool) -> Iterator[list[Value]]:
    def cells(row: Row, report: Report) -> list[Value]:
        zone = ZoneInfo(report.head["timezone"])
        return [_value(c.kind, row.get(name), zone) for name, c in section.columns.items()]

    if section is RANGE_TOTALS:
        yield from (cells(row, reports[-1]) for row in range_totals(reports))
        return
    for report in reports:
        head = report.head
        rows: Iterable[Row] = [head] if section.name == HEAD.name else report.rows(section)
        if not dated:
            yield from (cells(row, report) for row in rows)
            continue
        for row in rows:
            # Each report lists the month's earlier days too, which a range must not repeat.
            if section is not MONTH or row["day"] == head["day"]:
                yield [head["day"], head["version"], *cells(row, report), "stale" in head]


def _value(kind: Kind, value: Any, zone: ZoneInfo) -> Value:
    if isinstance(value, dict | list):
        return as_text(value)
    if isinstance(value, float):
        return Decimal(repr(value))
    if kind == "moment" and value:
        # A spreadsheet knows no time zones, so it is given the casino's wall clock.
        return datetime.fromisoformat(value).astimezone(zone)
    cell: Value = value
    return cell
