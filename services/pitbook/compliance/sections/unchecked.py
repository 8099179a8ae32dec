"""What the day's win still lacks, and what is in it that the book could not check."""

from collections import defaultdict
from collections.abc import Iterator

from pitbook.cashier.counts.queries import counts_of_day
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.rounds.of_day import assumed_payouts, rounds_with_status, rounds_with_unaudited_lines
from pitbook.rounds.stored import read_sheet
from pitbook.words import later
from pitbook_domain.money import Money, Unit
from pitbook_domain.streams import name_of

LACKING = {
    "closer": later("no closer"),
    "drop": later("no drop"),
    "open": later("open rounds"),
    "held": later("held rounds"),
}
UNCHECKED = {
    "side_bets": later("side bets with no pay table"),
    "cash_outs": later("hands that were cashed out"),
    "assumed_payouts": later("payouts that nobody saw"),
    "untracked": later("a win known only from the count"),
}
_HOW_MANY = Column("integer", later("How many"))

# A table, what it is about, how many, and their amount.
_Part = tuple[str, str, int, Money]


def _outstanding(source: Source) -> list[Row]:
    rows: list[Row] = []
    for count in source.once(counts_of_day):
        if count.keeps_chips or not count.tracked:
            where = {"table": count.table, "currency": count.currency}
            rows += [
                where | {"what": what, "in_win": not count.tracked}
                for what in ("closer", "drop")
                if getattr(count, what) is None
            ]
    undecided = (
        (name_of(found.stream), found.status, 1, staked)
        for found in rounds_with_status(source.connection, source.day, "open", "held")
        for staked in found.read_stakes()
    )
    return rows + [row | {"in_win": True} for row in _added_up(undecided)]


def _unaudited(source: Source) -> Iterator[_Part]:
    for count in source.once(counts_of_day):
        if not count.tracked and count.counted_win is not None:
            yield count.table, "untracked", 1, Money(count.untracked_win, count.unit)
    for stream, code, decimals, bets, paid in assumed_payouts(source.connection, source.day):
        yield name_of(stream), "assumed_payouts", bets, Money(paid, Unit(code, decimals))
    for found in rounds_with_unaudited_lines(source.connection, source.day):
        for bet in read_sheet(found.sheet).bets:
            for line in bet.lines:
                if not line.audited:
                    what = "cash_outs" if line.why == "cashed_out" else "side_bets"
                    taken = Money(line.owed or 0, bet.unit or found.unit)
                    yield name_of(found.stream), what, 1, taken


def _added_up(parts: Iterator[_Part]) -> list[Row]:
    sums: dict[tuple[str, str, str], Row] = defaultdict(dict)
    for table, what, number, amount in parts:
        row = sums[table, amount.unit.code, what]
        row["count"] = row.get("count", 0) + number
        row["amount"] = row["amount"] + amount if "amount" in row else amount
    return [
        {"table": table, "currency": currency, "what": what, **row}
        for (table, currency, what), row in sums.items()
    ]


# Both follow from rows that are compared already, so neither makes a version by itself.
OUTSTANDING = Section(
    name="outstanding",
    heading=later("Outstanding"),
    key=("table", "currency", "what"),
    columns={
        "table": columns.TABLE,
        "currency": columns.CURRENCY,
        "what": Column("text", later("What"), LACKING),
        "in_win": Column("flag", later("The win lacks it")),
        "count": _HOW_MANY,
        "amount": columns.STAKED,
    },
    read=_outstanding,
    layouts=[
        Layout(
            "table what in_win count currency amount",
            notes=[
                later(
                    "An untracked table wins nothing until its closer and its drop are in. "
                    "At a tracked table, only the counted win and the hold wait for them."
                )
            ],
            prose=("what",),
        )
    ],
    attention=[
        Attention("outstanding", later("Tables with something outstanding"), once_for="table")
    ],
    weight=lambda row: (row["in_win"], size(row, "amount")),
    is_compared=False,
)
UNAUDITED = Section(
    name="unaudited",
    heading=later("Unaudited"),
    key=("table", "currency", "what"),
    columns={
        "table": columns.TABLE,
        "currency": columns.CURRENCY,
        "what": Column("text", later("What"), UNCHECKED),
        "count": _HOW_MANY,
        "amount": columns.AMOUNT,
    },
    read=lambda source: _added_up(_unaudited(source)),
    layouts=[
        Layout(
            "table what count currency amount",
            notes=[
                later(
                    "The book took these amounts on trust: what the bets were paid, "
                    "or what the count gave the table."
                )
            ],
            prose=("what",),
        )
    ],
    weight=lambda row: size(row, "amount"),
    is_compared=False,
)
