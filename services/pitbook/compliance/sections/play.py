"""The day's play and counts: in all, by table and by dealer."""

from pitbook.compliance.document.section import Attention, Column, Layout, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.figures import figures_of
from pitbook.views.sentences import MAY_BE_ASSUMED
from pitbook.words import later

_FLAGS = {
    "slip_gap": later("gap in slips"),
    "slip_repeated": later("slip repeated"),
    "opener_differs": later("opener differs"),
    "no_opener": later("no opener"),
    "outside_count": later("slip in no count"),
    "several_days": later("several days"),
}
_PLAY = {
    "rounds": Column("integer", later("Rounds")),
    "staked": columns.STAKED,
    "owed": columns.OWED,
    "paid": Column("amount", later("Paid")),
    "win": columns.WIN,
    "underpaid": Column("amount", later("Underpaid")),
    "overpaid": Column("amount", later("Overpaid")),
    "voided": Column("amount", later("Voided")),
    "in_play": Column("amount", later("In play")),
    "theoretical_win": Column("amount", later("Theoretical win")),
}
_COUNT = {
    "opener": Column("amount", later("Opener")),
    "fills": Column("amount", later("Fills")),
    "credits": Column("amount", later("Credits")),
    "drop": Column("amount", later("Drop")),
    "closer": Column("amount", later("Closer")),
    "counted_win": Column("amount", later("Counted win")),
    "hold": Column("ratio", later("Hold")),
    "variance": Column("amount", later("Variance")),
}
_TO_DATE = {
    "win_month_to_date": Column("amount", later("Month to date"), is_to_date=True),
    "win_year_to_date": Column("amount", later("Year to date"), is_to_date=True),
}
_PLAY_SHOWN = "currency rounds staked owed paid win underpaid overpaid voided in_play"
_WIN_IS = later(
    "Win is staked less owed, plus what the count gave an untracked table. "
    "Currencies are never added together."
)
_COUNT_IS = later(
    "Counted win is closer + credits + drop − opener − fills. Hold is counted win over drop. "
    "A blank is not yet counted."
)
_ERRORS_ARE = later(
    "Errors are rounds with a finding that counts against the dealer, and the sums are those of "
    "their mispays. Refunds and adjustments lower the win, and are no dealer’s doing."
)

TOTALS = Section(
    name="totals",
    heading=later("Totals"),
    key=("currency",),
    columns={
        "currency": columns.CURRENCY,
        **_PLAY,
        **{name: _COUNT[name] for name in ("drop", "counted_win", "hold", "variance")},
        **_TO_DATE,
    },
    read=lambda source: source.once(figures_of).totals,
    layouts=[Layout(_PLAY_SHOWN, notes=[_WIN_IS, MAY_BE_ASSUMED], if_empty="hidden")],
    is_shown_whole=True,
)
TABLES: Section = Section(
    name="tables",
    heading=later("Tables"),
    key=("table", "currency"),
    columns={
        "table": columns.TABLE,
        "currency": columns.CURRENCY,
        "tracked": Column("flag", later("Tracked")),
        **_PLAY,
        **_COUNT,
        "count_flags": Column("text", later("Flags"), _FLAGS),
        **_TO_DATE,
    },
    read=lambda source: source.once(figures_of).tables,
    layouts=[
        Layout(f"table {_PLAY_SHOWN}", keeps=lambda row: not TABLES.is_idle(row)),
        Layout(
            f"table currency {' '.join(_COUNT)} count_flags",
            name="counts",
            heading=later("Counts"),
            keeps=lambda row: any(row[name] is not None for name in ("opener", "drop", "closer")),
            notes=[_COUNT_IS],
        ),
        Layout(
            "table currency win theoretical_win win_month_to_date win_year_to_date",
            name="to_date",
            heading=later("Tables: theoretical and to date"),
            if_empty="hidden",
        ),
    ],
    attention=[
        Attention("variances", later("Counts that differ from play"), lambda r: size(r, "variance"))
    ],
    weight=lambda row: size(row, "win", "variance"),
)
DEALERS = Section(
    name="dealers",
    heading=later("Dealers"),
    key=("dealer", "currency"),
    columns={
        "dealer": columns.DEALER,
        "currency": columns.CURRENCY,
        **{name: _PLAY[name] for name in ("rounds", "staked", "win", "theoretical_win")},
        "errors": Column("integer", later("Errors")),
        **{name: _PLAY[name] for name in ("underpaid", "overpaid")},
        "remedies": Column("amount", later("Refunds in the win")),
    },
    read=lambda source: source.once(figures_of).dealers,
    layouts=[
        Layout(
            "dealer currency rounds staked win remedies theoretical_win errors underpaid overpaid",
            notes=[_ERRORS_ARE],
        )
    ],
    weight=lambda row: (size(row, "underpaid", "overpaid"), row["errors"]),
)
