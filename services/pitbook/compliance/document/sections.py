"""The sections of the daily report and their columns. Every format is laid out from these."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

# A row as the JSON holds it: amounts are decimal text, moments are RFC 3339 in UTC.
Row = dict[str, Any]
Kind = Literal["text", "integer", "amount", "ratio", "day", "moment", "flag", "facts"]


@dataclass(frozen=True)
class Section:
    name: str
    # The columns that tell one row from another. Rows are kept in this order, so that two
    # versions can be compared in one pass, however long they are.
    key: tuple[str, ...]
    columns: dict[str, Kind]
    # Whether a difference here makes a new version.
    compared: bool = True

    def key_of(self, row: Row) -> tuple[Any, ...]:
        return tuple(
            row[name] or (0 if self.columns[name] == "integer" else "") for name in self.key
        )

    def row(self, **values: Any) -> Row:
        """A row with every column, in order. Those not given are null."""
        if unknown := values.keys() - self.columns.keys():
            raise KeyError(f"{self.name} has no column {', '.join(sorted(unknown))}")
        return dict.fromkeys(self.columns) | values


def as_text(value: Any) -> str | None:
    """Any cell as one piece of text."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, dict):
        return "; ".join(f"{name}: {as_text(fact) or '-'}" for name, fact in value.items())
    return None if value is None else str(value)


def is_idle(section: Section, row: Row) -> bool:
    """Whether a row is there for its to-date figures alone, as a table that did not open is."""
    figures = [name for name, kind in section.columns.items() if kind in ("integer", "amount")]
    return any(name in TO_DATE for name in figures) and not any(
        Decimal(row[name] or 0) for name in figures if name not in TO_DATE
    )


def _of(kind: Kind, names: str) -> dict[str, Kind]:
    return dict.fromkeys(names.split(), kind)


PLAY = ("staked", "owed", "paid", "win", "underpaid", "overpaid", "voided", "in_play")
COUNT = ("opener", "fills", "credits", "drop", "closer", "counted_win")
# These drift while the day stays the same: wording is improved or redacted, and an alert runs on.
DRIFTING = ("message", "message_fr", "to")
TO_DATE = ("win_month_to_date", "win_year_to_date", "balance_to_date")

_PLAY = _of("integer", "rounds") | _of("amount", " ".join((*PLAY, "theoretical_win")))
_TO_DATE = _of("amount", "win_month_to_date win_year_to_date")
_HOLD = _of("ratio", "hold") | _of("amount", "variance")
_ROUND = _of("text", "table round") | _of("moment", "at")

# In JSON these stand at the top of the document; elsewhere they are a sheet of one row.
HEAD = Section(
    "report",
    (),
    _of("text", "title casino")
    | _of("day", "day")
    | _of("moment", "from to")
    | _of("text", "timezone")
    | _of("integer", "version")
    | _of("moment", "issued_at")
    | _of("text", "issued_by")
    | _of("flag", "complete")
    | _of("text", "summary")
    | _of("amount", "large_cash_above")
    | _of("flag", "large_cash_inclusive")
    | _of("text", "large_cash_tenders")
    | _of("amount", "large_win_from"),
)
TOTALS = Section(
    "totals",
    ("currency",),
    _of("text", "currency") | _PLAY | _of("amount", "drop counted_win") | _HOLD | _TO_DATE,
)
TABLES = Section(
    "tables",
    ("table", "currency"),
    _of("text", "table currency")
    | _of("flag", "tracked")
    | _PLAY
    | _of("amount", " ".join(COUNT))
    | _HOLD
    | _of("text", "count_flags")
    | _TO_DATE,
)
DEALERS = Section(
    "dealers",
    ("dealer", "currency"),
    _of("text", "dealer currency")
    | _of("integer", "rounds")
    | _of("amount", "staked win theoretical_win")
    | _of("integer", "errors")
    | _of("amount", "underpaid overpaid"),
)
EXCEPTIONS = Section(
    "exceptions",
    ("kind", "table", "round", "code", "event", "amendment"),
    _of("text", "kind")
    | _ROUND
    | _of("text", "code event dealer currency")
    | _of("amount", "amount")
    | _of("text", "message amendment proposed_by approved_by")
    | _of("moment", "approved_at")
    | _of("flag", "new_approver")
    | _of("facts", "before after"),
)
DISPUTES = Section(
    "disputes",
    ("id",),
    _of("text", "id table round player dealer")
    | _of("moment", "opened_at")
    | _of("integer", "age_days")
    | _of("text", "status outcome fault currency")
    | _of("amount", "amount cost"),
)
OPEN_ROUNDS = Section(
    "open_rounds",
    ("table", "round"),
    _ROUND | _of("text", "status code dealer currency") | _of("amount", "staked"),
)
RECONCILIATIONS = Section(
    "reconciliations",
    ("id",),
    _of("text", "id table source status") | _of("integer", "rows matched breaks unresolved"),
)
RECONCILIATION_TOTALS = Section(
    "reconciliation_totals",
    ("reconciliation", "currency"),
    _of("text", "reconciliation currency") | _of("amount", "expected stated difference"),
)
BREAKS = Section(
    "breaks",
    ("reconciliation", "number"),
    _of("text", "reconciliation")
    | _of("integer", "number")
    | _of("text", "kind table round")
    | _of("integer", "box")
    | _of("text", "player currency")
    | _of("amount", "expected stated difference"),
)
LARGE_CASH = Section(
    "large_cash",
    ("player", "currency"),
    _of("text", "player currency") | _of("amount", "cash_in cash_out"),
)
LARGE_WINS = Section(
    "large_wins",
    ("table", "round", "box", "player"),
    _ROUND
    | _of("integer", "box")
    | _of("text", "player currency")
    | _of("amount", "staked owed won"),
)
ALERTS = Section(
    "alerts",
    ("id",),
    _of("text", "id kind table dealer player")
    | _of("moment", "from to")
    | _of("text", "status message message_fr"),
)
TRIAL_BALANCE = Section(
    "trial_balance",
    ("currency", "account"),
    _of("text", "account currency") | _of("amount", "debit credit balance balance_to_date"),
)
MONTH = Section(
    "month",
    ("currency", "day"),
    _of("day", "day") | _of("text", "currency") | _of("amount", "win"),
    compared=False,
)
CHANGES = Section(
    "changes",
    (),
    _of("text", "section subject change field currency before after")
    | _of("amount", "difference")
    | _of("text", "causes amendments why"),
    compared=False,
)
EARLIER_DAYS_CHANGED = Section(
    "earlier_days_changed",
    ("day", "currency"),
    _of("day", "day") | _of("text", "currency") | _of("amount", "win_before win_after difference"),
    compared=False,
)

SECTIONS = {
    section.name: section
    for section in (
        TOTALS,
        TABLES,
        DEALERS,
        EXCEPTIONS,
        DISPUTES,
        OPEN_ROUNDS,
        RECONCILIATIONS,
        RECONCILIATION_TOTALS,
        BREAKS,
        LARGE_CASH,
        LARGE_WINS,
        ALERTS,
        TRIAL_BALANCE,
        MONTH,
        CHANGES,
        EARLIER_DAYS_CHANGED,
    )
}
