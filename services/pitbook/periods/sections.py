"""The sections of a month's report, in its order."""

from pitbook.compliance.document.section import Attention, Column, Layout, Section, size
from pitbook.compliance.sections import HEAD as DAILY_HEAD
from pitbook.compliance.sections import columns
from pitbook.words import later

TITLE = later("Monthly blackjack report")
CAUSES = {
    "amendment": later("amendment"),
    "late_event": later("late event"),
    "resettlement": later("settled again"),
}
_BLOCKING = {
    "month_not_over": later("The month is not over"),
    "count_lacks_closer": later("A count lacks its closer"),
    "count_lacks_drop": later("A count lacks its drop"),
    "round_open": later("A round is open"),
    "round_held": later("A round is held"),
    "amendment_undecided": later("An amendment is undecided"),
    "amendment_applying": later("An amendment is being applied"),
    "reconciliation_running": later("A reconciliation is running"),
    "break_unresolved": later("A break is unresolved"),
}

_DROP = Column("amount", later("Drop"))
_FIGURES = {
    "currency": columns.CURRENCY,
    "drop": _DROP,
    "win": columns.WIN,
    "counted_win": Column("amount", later("Counted win")),
    "hold": Column("ratio", later("Hold")),
    "variance": Column("amount", later("Variance")),
}
_SHOWN = " ".join(_FIGURES)
_WIN_IS = later(
    "Win is the ledger’s, for this month’s own days. Hold is counted win over drop, for the counts "
    "that have both a closer and a drop. Currencies are never added together."
)
_ADJUSTMENTS_ARE = later(
    "These reached a month after it was closed. That month’s report does not change, so they are "
    "taken here, in the month in which they were posted."
)

HEAD = Section(
    name=DAILY_HEAD.name,
    heading=DAILY_HEAD.heading,
    key=(),
    columns={
        **{name: DAILY_HEAD.columns[name] for name in ("title", "casino")},
        "month": Column("text", later("Month")),
        **{name: DAILY_HEAD.columns[name] for name in ("from", "to", "timezone")},
        "status": Column("text", later("Status")),
        "closing": Column("integer", later("Closing")),
        "proposed_by": Column("text", later("Proposed by")),
        "approved_by": Column("text", later("Approved by")),
        **{name: DAILY_HEAD.columns[name] for name in ("issued_at", "summary")},
    },
)
TOTALS = Section(
    name="totals",
    heading=later("Totals"),
    key=("currency",),
    columns={
        **_FIGURES,
        "adjustments": Column("amount", later("From earlier months")),
        "adjusted_win": Column("amount", later("Adjusted win")),
    },
    layouts=[Layout(f"{_SHOWN} adjustments adjusted_win", notes=[_WIN_IS], if_empty="hidden")],
    is_shown_whole=True,
)
ADJUSTMENTS = Section(
    name="prior_period_adjustments",
    heading=later("Adjustments of earlier months"),
    key=("day", "table", "currency", "posted_day", "cause", "amendment", "by"),
    columns={
        "month": Column("text", later("Month")),
        "day": columns.DAY,
        "table": columns.TABLE,
        "round": columns.ROUND,
        "cause": Column("text", later("Cause"), CAUSES),
        "amendment": Column("text", later("Amendment")),
        "by": Column("text", later("Approved or sent by")),
        "posted_day": Column("day", later("Posted")),
        "currency": columns.CURRENCY,
        "drop": _DROP,
        "win": columns.WIN,
        "variance": _FIGURES["variance"],
    },
    layouts=[
        Layout(
            "day table round cause amendment by posted_day currency drop win variance",
            notes=[_ADJUSTMENTS_ARE],
        )
    ],
    attention=[Attention("adjustments", later("Adjustments of earlier months"))],
    is_shown_whole=True,
)
TABLES = Section(
    name="tables",
    heading=later("By table"),
    key=("table", "currency"),
    columns={"table": columns.TABLE, **_FIGURES},
    layouts=[Layout(f"table {_SHOWN}", if_empty="hidden")],
    attention=[
        Attention("variances", later("Tables with a variance"), lambda row: size(row, "variance"))
    ],
    is_shown_whole=True,
)
DAYS = Section(
    name="days",
    heading=later("By day"),
    key=("currency", "day"),
    columns={"day": columns.DAY, **_FIGURES},
    layouts=[Layout(f"day {_SHOWN}", if_empty="hidden")],
    is_shown_whole=True,
)
BLOCKERS = Section(
    name="blockers",
    heading=later("What keeps the month from being closed"),
    key=("code", "day", "table", "id"),
    columns={
        "code": Column("text", later("What"), _BLOCKING),
        "day": columns.DAY,
        "table": columns.TABLE,
        "id": columns.ID,
    },
    layouts=[Layout("code day table id", if_empty="hidden")],
    attention=[Attention("blockers", later("To be put right before closing"))],
    is_shown_whole=True,
    is_compared=False,
)

SECTIONS = {section.name: section for section in (BLOCKERS, TOTALS, ADJUSTMENTS, TABLES, DAYS)}
SHEETS = {HEAD.name: HEAD, **SECTIONS}
