"""Two versions of a day's report compared: what moved, and why."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pitbook.compliance.document.report import Report
from pitbook.compliance.document.section import Column, Row, Section, as_text
from pitbook.compliance.sections import CHANGES, HEAD, SECTIONS
from pitbook.compliance.sections.changes import CAUSES
from pitbook_domain.chart import table_of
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
_AMENDMENTS_NAMED = 5


@dataclass(frozen=True)
class Cause:
    """Something that the book learned about the day, at a table or cage, between two versions."""

    code: str
    table: str
    currency: str | None = None
    amendment: str | None = None
    reason: str | None = None


def changes_between(old: Report, new: Report, causes: Sequence[Cause]) -> Iterator[Row]:
    """A row for each figure that moved, and for each row that came or went."""
    for field, code in _HEAD_CAUSES.items():
        if _differ(HEAD.columns[field], old.head.get(field), new.head.get(field)):
            before, after = as_text(old.head.get(field)), as_text(new.head.get(field))
            moved = {"change": "changed", "field": field, "before": before, "after": after}
            yield CHANGES.row({"section": HEAD.name} | moved | _why([Cause(code, "")]))
    reasons = _Reasons(causes)
    for section in SECTIONS.values():
        if section.is_compared:
            for was, now in _paired(section, old.rows(section), new.rows(section)):
                if was != now:
                    yield from _row_changes(section, was, now, reasons)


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


def _row_changes(
    section: Section, was: Row | None, now: Row | None, reasons: "_Reasons"
) -> Iterator[Row]:
    row = now or was or {}
    common = {
        "section": section.name,
        "subject": " / ".join(str(row[name]) for name in section.key if row[name] is not None),
        "currency": row.get("currency"),
        **reasons.behind(section, row),
    }
    if was is None or now is None:
        if not section.is_idle(row):
            yield CHANGES.row(common | {"change": "added" if was is None else "removed"})
        return
    for field, column in section.columns.items():
        # A column that the older version never had is no change in the day.
        before, after = (was if field in was else now)[field], now[field]
        if _differ(column, before, after) and not (column.drifts or column.is_to_date):
            moved: Row = {"field": field, "before": as_text(before), "after": as_text(after)}
            if column.kind == "amount" and None not in (before, after):
                code = row.get("currency") or ""
                moved["difference"] = Money.of_stored(code, after) - Money.of_stored(code, before)
            yield CHANGES.row(common | moved | {"change": "changed"})


def _differ(column: Column, before: Any, after: Any) -> bool:
    """A total is written with more decimals once a finer table joins it, which is no change."""
    if column.kind == "amount" and None not in (before, after):
        return Decimal(before) != Decimal(after)
    return bool(before != after)


class _Reasons:
    """Finds the causes that bear on a row: those of its table or, failing that, its currency."""

    def __init__(self, causes: Sequence[Cause]) -> None:
        self._causes = causes
        self._known: dict[tuple[str | None, ...], Row] = {}

    def behind(self, section: Section, row: Row) -> Row:
        about = (
            section.changed_by,
            row.get("amendment"),
            row.get("table") or table_of(row.get("account", "")),
            row.get("currency"),
        )
        if about not in self._known:
            self._known[about] = _why(self._bearing_on(*about))
        return self._known[about]

    def _bearing_on(
        self, code: str | None, amendment: str | None, table: str | None, currency: str | None
    ) -> list[Cause]:
        if code:
            return [Cause(code, "")]
        if amendment:
            found = [cause for cause in self._causes if cause.amendment == amendment]
        elif table:
            found = [cause for cause in self._causes if cause.table == table]
        else:
            found = [cause for cause in self._causes if cause.currency in (None, currency)]
        return found or [Cause("other", "")]


def _why(causes: Iterable[Cause]) -> Row:
    causes = list(causes)
    codes = sorted({cause.code for cause in causes})
    amendments = {cause.amendment: cause.reason for cause in causes if cause.amendment}
    named = list(amendments)[:_AMENDMENTS_NAMED]
    sentences = [CAUSES[code] for code in codes]
    sentences += [
        f"Amendment {name}: {reason}{'' if reason[-1] in '.!?…' else '.'}"
        for name in named
        if (reason := amendments[name])
    ]
    return {
        "causes": " ".join(codes),
        "amendments": " ".join(named) or None,
        "why": " ".join(sentences),
    }
