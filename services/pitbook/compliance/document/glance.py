"""The day at a glance: a few large figures, and the bars of two charts."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pitbook.compliance.document.cells import say_cell
from pitbook.compliance.document.layout import had_play
from pitbook.compliance.document.section import Column, Row, Section, size
from pitbook.compliance.document.summary import Summary
from pitbook.compliance.sections import SECTIONS
from pitbook.compliance.sections.play import TOTALS
from pitbook.words import Words

TABLES_CHARTED = 10
_FIGURES = (
    "win",
    "theoretical_win",
    "staked",
    "rounds",
    "hold",
    "win_month_to_date",
    "win_year_to_date",
)


@dataclass(frozen=True)
class Bar:
    label: str
    shown: str
    # Places along the axis, from 0 to 1.
    end: float
    mark: float | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    zero: float
    bars: list[Bar]
    high: str
    low: str
    # Whether the last bar stands out, as the report's own day does.
    marks_last: bool = True


@dataclass(frozen=True)
class Glance:
    currency: str
    figures: list[tuple[str, str]]
    tables: Chart
    month: Chart


def glances(summary: Summary, words: Words) -> list[Glance]:
    """One for each currency, the busiest first, since currencies are never added together."""
    totals = sorted(summary.rows["totals"], key=lambda row: (not had_play(row), -row["rounds"]))
    columns = {name: TOTALS.columns[name] for name in _FIGURES}
    return [
        Glance(
            total["currency"],
            large_figures(columns, total, words),
            tables_chart(summary, total["currency"], words),
            _month_chart(summary, total["currency"], words),
        )
        for total in totals
    ]


def large_figures(columns: Mapping[str, Column], total: Row, words: Words) -> list[tuple[str, str]]:
    return [
        (words.say(column.label), say_cell(column, total[name], words) or "–")
        for name, column in columns.items()
    ]


def attention(
    summary: Summary, words: Words, sections: Mapping[str, Section] = SECTIONS
) -> list[tuple[str, str]]:
    return [
        (words.number(count), words.say(line.label))
        for section in sections.values()
        for line in section.attention
        if (count := summary.attention.get(line.name))
    ]


def tables_chart(summary: Summary, currency: str, words: Words) -> Chart:
    rows = [r for r in summary.rows["tables"] if r["currency"] == currency and had_play(r)]
    largest = sorted(rows, key=lambda row: -size(row, "win"))[:TABLES_CHARTED]
    title = words.say("Win by table, {currency}", currency=currency)
    if len(largest) < len(rows):
        title = words.say(
            "Win at the {shown} tables that moved most, {currency}",
            shown=len(largest),
            currency=currency,
        )
    largest.sort(key=lambda row: -Decimal(row["win"]))
    return chart_of(title, [(row["table"], row) for row in largest], words)


def _month_chart(summary: Summary, currency: str, words: Words) -> Chart:
    wins = {
        date.fromisoformat(row["day"]).day: row
        for row in summary.rows["month"]
        if row["currency"] == currency
    }
    days = range(1, date.fromisoformat(summary.head["day"]).day + 1) if wins else ()
    rows = [(str(day), wins.get(day, {"win": "0"})) for day in days]
    return chart_of(words.say("Win by day this month, {currency}", currency=currency), rows, words)


def chart_of(title: str, rows: list[tuple[str, Row]], words: Words) -> Chart:
    values = [Decimal(row.get(name) or 0) for _, row in rows for name in ("win", "theoretical_win")]
    low, high = min([Decimal(0), *values]), max([Decimal(0), *values])

    def place(amount: str) -> float:
        return round(float((Decimal(amount) - low) / ((high - low) or 1)), 4)

    bars = [
        Bar(
            label,
            words.number(row["win"]),
            place(row["win"]),
            place(row["theoretical_win"]) if row.get("rounds") and row["theoretical_win"] else None,
        )
        for label, row in rows
    ]
    top, bottom = (words.number(end) if end else "" for end in (high, low))
    return Chart(title, place("0"), bars, top, bottom)
