"""What moved since the last version. Its rows come from comparing all the other sections."""

from collections.abc import Iterable
from functools import partial

from pitbook.compliance.document.cells import say_cell, say_code
from pitbook.compliance.document.section import Column, Layout, Row, Section, size
from pitbook.compliance.sections.columns import CURRENCY, DIFFERENCE, INCIDENTS
from pitbook.words import Words, later

CAUSES = {
    "late_events": later("Events of this day arrived after the last version."),
    "late_entry": later("Staff keyed in an entry late."),
    "entry": later("Staff keyed in an entry."),
    "amendment": later("An amendment was approved."),
    "payout": later("A cashier recorded a payout."),
    "count": later("A count or the drop was recorded."),
    "resettled": later("Rounds were settled again."),
    "dispute": later("A dispute was opened or resolved."),
    "reconciliation": later("A statement was reconciled, or a break resolved."),
    "alert": later("An alert was raised or answered."),
    "merge": later("Players’ ids were merged, or a merge was undone."),
    "day_ended": later("The gaming day has ended."),
    "settings": later("A setting was changed."),
    "other": later("The book’s figures for this day were worked out again."),
}
_CAUSES_IN_SHORT = {
    "late_events": later("Late events."),
    "late_entry": later("Late entry."),
    "entry": later("Entry."),
    "amendment": later("Amendment."),
    "payout": later("Cashier’s payout."),
    "count": later("Count."),
    "resettled": later("Settled again."),
    "dispute": later("Dispute."),
    "reconciliation": later("Reconciliation."),
    "alert": later("Alert."),
    "merge": later("Merge of players."),
    "day_ended": later("Day ended."),
    "settings": later("Settings."),
    "other": later("Worked out again."),
}
_CHANGES = {"added": later("added"), "removed": later("removed"), "changed": later("changed")}


def changes_among(sections: Iterable[Section]) -> Section:
    """A change is worded as the section and the column that it is in would word it."""
    known = {section.name: section for section in sections}

    def say_field(row: Row, words: Words) -> str:
        if row["field"] is None:
            return say_code(_CHANGES, row["change"], words)
        return words.say(known[row["section"]].columns[row["field"]].label)

    def say_side(side: str, row: Row, words: Words) -> str:
        if row[side] is None:
            return ""
        column = known[row["section"]].columns[row["field"]]
        as_stored = {"flag": row[side] == "true", "list": row[side].split()}
        return say_cell(column, as_stored.get(column.kind, row[side]), words)

    return Section(
        name="changes",
        heading=later("What moved since the last version"),
        key=(),
        columns={
            "section": Column("text", later("Section"), {n: s.heading for n, s in known.items()}),
            "subject": Column("text", later("Of")),
            "change": Column("text", later("Change"), _CHANGES),
            "field": Column("text", later("Figure")),
            "currency": CURRENCY,
            "before": Column("text", later("Before")),
            "after": Column("text", later("After")),
            "difference": DIFFERENCE,
            "causes": Column("text", later("Why")),
            "amendments": Column("text", later("Amendments")),
            "why": Column("text", later("Why")),
            "by": Column("text", later("Keyed in by")),
        },
        layouts=[
            Layout(
                "section subject field before after difference causes",
                cells={
                    "subject": _say_subject,
                    "field": say_field,
                    "before": partial(say_side, "before"),
                    "after": partial(say_side, "after"),
                    "causes": _say_causes,
                },
                prose=("subject", "causes"),
                right=("before", "after"),
                if_empty="hidden",
                comes_first=True,
            )
        ],
        # What is said of the whole report is never crowded out.
        weight=lambda row: (row["section"] == "report", size(row, "difference")),
        is_compared=False,
    )


def _say_subject(row: Row, words: Words) -> str:
    """An exception's key is its kind, its table, and then its round, code and event."""
    if row["section"] != "exceptions":
        return row["subject"] or ""
    kind, table, *rest = row["subject"].split(" / ")
    parts = [*([] if kind == "finding" else [kind]), *(part for part in rest if part != kind)]
    return " / ".join([table, *(words.say(INCIDENTS[p]) if p in INCIDENTS else p for p in parts)])


def _say_causes(row: Row, words: Words) -> str:
    causes = (say_code(_CAUSES_IN_SHORT, code, words) for code in row["causes"].split())
    by = [words.say("By {names}.", names=row["by"])] if row.get("by") else []
    return " ".join([*causes, *by, *(row["amendments"] or "").split()])
