"""The day's reconciliations that are not superseded, their totals and the breaks still open."""

from collections.abc import Iterator
from datetime import date

from pitbook.cashier.reconciliation import queries
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.log.database import Connection
from pitbook.words import Phrase, later, later_in

_KINDS: dict[str, str | Phrase] = {
    "unpaid": later("Unpaid"),
    "underpaid": later_in("break", "Underpaid"),
    "overpaid": later("Overpaid"),
    "duplicate": later("Duplicate"),
    "unknown": later("Unknown bet"),
    "other_day": later("Other day"),
    "undecided": later("Undecided"),
    "wrong_currency": later("Wrong currency"),
    "ambiguous": later("Ambiguous"),
    "paid_twice": later_in("report break", "Paid twice"),
    "stake_missing": later_in("report break", "Stake missing"),
    "stake_differs": later_in("report break", "Stake differs"),
    "already_booked": later_in("report break", "Already booked"),
    "rollback_unmatched": later_in("report break", "Unmatched rollback"),
}
_RECONCILIATION = Column("text", later("Reconciliation"))
_AMOUNTS = {
    "currency": columns.CURRENCY,
    "expected": Column("amount", later("Expected")),
    "stated": Column("amount", later("Stated")),
    "difference": columns.DIFFERENCE,
}


def _current(connection: Connection, day: date) -> list[Row]:
    still_open = queries.open_breaks(connection, day, day)
    return [
        {**each, "unresolved": each["unresolved"] and still_open.get(each["id"], 0)}
        for each in queries.of_day(connection, day)
        if not each["superseded_by"]
    ]


def _totals(source: Source) -> list[Row]:
    return [
        {**total, "reconciliation": each["id"]}
        for each in source.once(_current)
        for total in each["totals"]
    ]


def _breaks(source: Source) -> Iterator[Row]:
    for name in sorted(each["id"] for each in source.once(_current)):
        for found in queries.breaks_of(source.connection, name, resolved=False):
            if found["open"]:
                yield {**found, "reconciliation": name}


RECONCILIATIONS = Section(
    name="reconciliations",
    heading=later("Reconciliations"),
    key=("id",),
    columns={
        "id": columns.ID,
        "table": columns.TABLE,
        "source": Column("text", later("Source")),
        "status": columns.STATUS,
        "rows": Column("integer", later("Rows")),
        "matched": Column("integer", later("Matched")),
        "breaks": Column("integer", later("Breaks")),
        "unresolved": Column("integer", later("Unresolved")),
    },
    read=lambda source: source.once(_current),
    changed_by="reconciliation",
    layouts=[Layout("id table source status rows matched breaks unresolved")],
)
RECONCILIATION_TOTALS = Section(
    name="reconciliation_totals",
    heading=later("Totals of reconciliations"),
    key=("reconciliation", "currency"),
    columns={"reconciliation": _RECONCILIATION, **_AMOUNTS},
    read=_totals,
    changed_by="reconciliation",
    layouts=[Layout("reconciliation currency expected stated difference", if_empty="hidden")],
)
BREAKS = Section(
    name="breaks",
    heading=later("Unresolved breaks"),
    key=("reconciliation", "number"),
    columns={
        "reconciliation": _RECONCILIATION,
        "number": Column("integer", later("Number")),
        "kind": Column("text", later("Kind"), _KINDS),
        "table": columns.TABLE,
        "round": columns.ROUND,
        "box": columns.BOX,
        "player": columns.PLAYER,
        **_AMOUNTS,
    },
    read=_breaks,
    changed_by="reconciliation",
    is_watched=False,
    layouts=[Layout("kind table round box player currency expected stated difference")],
    attention=[Attention("breaks", later("Unresolved breaks"))],
    weight=lambda row: size(row, "difference"),
)
