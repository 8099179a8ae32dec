"""Two versions of a day's report compared: what moved, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from pitbook.compliance.document.reasons import Cause, Reasons, why
from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Column, Row, Section, as_text, size
from pitbook.compliance.sections import CHANGES, HEAD, SECTIONS
from pitbook.compliance.sections.play import TABLES, TOTALS
from pitbook_domain.money import Money

_HEAD_CAUSES = {
    "complete": "day_ended",
    "from": "settings",
    "to": "settings",
    "large_cash_above": "settings",
    "large_cash_inclusive": "settings",
    "large_cash_tenders": "settings",
    "large_win_from": "settings",
}
# The figure by which a row that came or went is weighed: the first of these that it has.
_MAIN_FIGURES = ("win", "amount", "balance", "won", "difference", "cash_in", "staked")

# By currency and field.
_ByFigure = dict[tuple[str, str | None], list[Cause]]


def changes_between(old: Report, new: Report, causes: Sequence[Cause]) -> Iterator[Row]:
    """A row for each figure that moved, and for each row that came or went."""
    for field, code in _HEAD_CAUSES.items():
        if _differ(HEAD.columns[field], old.head.get(field), new.head.get(field)):
            before, after = as_text(old.head.get(field)), as_text(new.head.get(field))
            moved = {"change": "changed", "field": field, "before": before, "after": after}
            yield CHANGES.row({"section": HEAD.name} | moved | why([Cause(code, "")]))
    reasons = Reasons(causes)
    of_totals = _causes_of_totals(old, new, reasons)
    for section in (each for each in SECTIONS.values() if each.is_compared):
        for was, now in _paired(section, old.rows(section), new.rows(section)):
            for change in _row_changes(section, was, now) if was != now else ():
                field = change["field"]
                own = None
                if section is TOTALS:
                    own = of_totals.get((change["currency"], field))
                    own = own or of_totals.get((change["currency"], None))
                yield CHANGES.row(
                    change | why(own or reasons.behind(section, now or was or {}, field))
                )


def _paired(
    section: Section, old: Iterator[Row], new: Iterator[Row]
) -> Iterator[tuple[Row | None, Row | None]]:
    was, now = next(old, None), next(new, None)
    while was or now:
        if was and (not now or section.key_of(was) < section.key_of(now)):
            yield was, None
            was = next(old, None)
        elif now and (not was or section.key_of(now) < section.key_of(was)):
            yield None, now
            now = next(new, None)
        else:
            yield was, now
            was, now = next(old, None), next(new, None)


def _causes_of_totals(old: Report, new: Report, reasons: Reasons) -> _ByFigure:
    """A total has the causes of those tables at which the same figure moved."""
    found: _ByFigure = defaultdict(list)
    for was, now in _paired(TABLES, old.rows(TABLES), new.rows(TABLES)):
        row = now or was or {}
        for field in (None, *TABLES.columns):
            if field is None or _has_moved(TABLES.columns[field], field, was or {}, now or {}):
                found[row["currency"], field] += reasons.behind(TABLES, row, field)
    return found


def _has_moved(column: Column, field: str, was: Row, now: Row) -> bool:
    if was and now:
        return _differ(column, was.get(field), now.get(field))
    return column.kind in ("integer", "amount", "ratio") and bool(size(was or now, field))


def _row_changes(section: Section, was: Row | None, now: Row | None) -> Iterator[Row]:
    row = now or was or {}
    currency = row.get("currency")
    common = {
        "section": section.name,
        "subject": " / ".join(str(row[name]) for name in section.key if row[name] is not None),
        "currency": currency,
    }
    if was is None or now is None:
        if not section.is_idle(row):
            moved: Row = {"change": "added" if was is None else "removed", "field": None}
            if figure := next(filter(None, map(row.get, _MAIN_FIGURES)), None):
                amount = Money.of_stored(currency or "", figure)
                moved["difference"] = amount if was is None else Money(-amount.minor, amount.unit)
            yield common | moved
        return
    for field, column in section.columns.items():
        # A column that the older version never had is no change in the day.
        before, after = (was if field in was else now).get(field), now.get(field)
        if _differ(column, before, after) and not (column.drifts or column.is_to_date):
            moved = {"field": field, "before": as_text(before), "after": as_text(after)}
            if column.kind == "amount":
                stood, stands = (Money.of_stored(currency or "", x or "0") for x in (before, after))
                moved["difference"] = stands - stood
            yield common | moved | {"change": "changed"}


def _differ(column: Column, before: Any, after: Any) -> bool:
    """A total is written with more decimals once a finer table joins it, which is no change."""
    if column.kind == "amount" and None not in (before, after):
        return Decimal(before) != Decimal(after)
    return bool(before != after)
