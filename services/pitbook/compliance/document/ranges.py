"""Several days' reports added up."""

from collections import defaultdict
from collections.abc import Sequence

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Column, Row, Section
from pitbook.compliance.sections import SHEETS, columns
from pitbook.compliance.sections.figures import hold_of
from pitbook.compliance.sections.play import TOTALS
from pitbook.words import later
from pitbook_domain.money import Money

RANGE_TOTALS = Section(
    name="range_totals",
    heading=later("Totals of the range"),
    key=("currency",),
    columns={
        "from": Column("day", later("From")),
        "to": Column("day", later("To")),
        "currency": columns.CURRENCY,
        **{name: column for name, column in TOTALS.columns.items() if not column.is_to_date},
        "stale_days": Column("list", later("Stale days")),
    },
)
RANGE_SHEETS = {**SHEETS, RANGE_TOTALS.name: RANGE_TOTALS}


def stale_days(reports: Sequence[Report]) -> list[str]:
    return [report.head["day"] for report in reports if report.head.get("stale")]


def range_totals(reports: Sequence[Report]) -> list[Row]:
    """For each currency, the sum of what the days' own reports say."""
    days: dict[str, list[Row]] = defaultdict(list)
    for report in reports:
        for total in report.rows(TOTALS):
            days[total["currency"]].append(total)
    span = {"from": reports[0].head["day"], "to": reports[-1].head["day"]}
    return [
        RANGE_TOTALS.row(span | _added_up(currency, totals) | {"stale_days": stale_days(reports)})
        for currency, totals in sorted(days.items())
    ]


def _added_up(currency: str, totals: Sequence[Row]) -> Row:
    row: Row = {"currency": currency, "rounds": sum(total["rounds"] for total in totals)}
    for name, column in TOTALS.columns.items():
        if column.kind == "amount":
            known = [Money.of_stored(currency, day[name]) for day in totals if day.get(name)]
            row[name] = sum(known[1:], known[0]) if known else None
    return row | {"hold": hold_of(row)}
