"""What the book has learned about a day between two versions of its report."""

from collections.abc import Iterator
from datetime import date

from pitbook.compliance.baseline import Baseline
from pitbook.compliance.document.comparison import Cause
from pitbook.compliance.document.report import Report
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from pitbook.compliance.sections.play import TABLES
from pitbook.log.database import Connection
from pitbook.log.searching import types_in_topics
from pitbook.rounds.day_marks import MOVING_CHIPS
from pitbook.rounds.of_day import outside_rounds, rounds_changed_after
from pitbook_domain.book_events import CashierPaid, RoundAmended, RoundResettled
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import ChipsCounted, DropCounted, TableClosed
from pitbook_domain.streams import name_of

# Enough rounds of one table to meet each kind of cause, where a whole day has arrived since.
_ROUNDS_EXAMINED = 2000
_COUNTED = ("closer", "drop")
# Counts and amendments are found in the reports themselves, which say more about them.
_LATE_OUTSIDE_ROUNDS = MOVING_CHIPS - {ChipsCounted, TableClosed, DropCounted}
_NOT_LATE = {type_of(CashierPaid): "payout", type_of(RoundResettled): "resettled"}


def causes_since(
    connection: Connection, old: Report, then: Baseline, new: Report, now: Baseline
) -> list[Cause]:
    currencies: dict[str, list[str | None]] = {}
    for row in new.rows(TABLES):
        currencies.setdefault(row["table"], []).append(row["currency"])
    causes = [*_amendments(old, new), *_counts(old, new)]
    for stream, last in sorted(now.marks.items()):
        if last > (mark := then.marks.get(stream, 0)):
            codes = _codes_since(connection, stream, now.day, mark, last)
            table = name_of(stream)
            causes += [
                Cause(c, table, each) for c in codes for each in currencies.get(table, [None])
            ]
    return causes


def _codes_since(connection: Connection, stream: str, day: date, mark: int, last: int) -> set[str]:
    rounds = rounds_changed_after(connection, stream, day, mark, _ROUNDS_EXAMINED)
    types = types_in_topics(connection, stream, rounds, mark, last) - {type_of(RoundAmended)}
    codes = {_NOT_LATE.get(kind, "late_events") for kind in types}
    outside = outside_rounds(connection, stream, _LATE_OUTSIDE_ROUNDS, mark, last)
    if "late_events" not in codes and any(each.gaming_day == day.isoformat() for each in outside):
        codes.add("late_events")
    return codes


def _amendments(old: Report, new: Report) -> list[Cause]:
    # A mass refund goes a round at a time, so one amendment may move several versions.
    known = {(row["amendment"], row["round"]) for row in old.rows(EXCEPTIONS) if row["amendment"]}
    added = {
        Cause("amendment", row["table"], row["currency"], row["amendment"], row["message"]): None
        for row in new.rows(EXCEPTIONS)
        if row["amendment"] and (row["amendment"], row["round"]) not in known
    }
    return list(added)


def _counts(old: Report, new: Report) -> Iterator[Cause]:
    """A closer or a drop that has moved, other than by an amendment."""
    stood = {(row["table"], name, row[name]) for row in old.rows(TABLES) for name in _COUNTED}
    stood |= {
        (row["table"], name, row["after"][name])
        for row in new.rows(EXCEPTIONS)
        for name in _COUNTED
        if name in (row["after"] or ())
    }
    for row in new.rows(TABLES):
        if any(row[name] and (row["table"], name, row[name]) not in stood for name in _COUNTED):
            yield Cause("count", row["table"], row["currency"])
