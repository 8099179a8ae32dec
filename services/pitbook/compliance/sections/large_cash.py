"""Players who paid in, or took out, more than the threshold over all tables and cages."""

from typing import TYPE_CHECKING

from pitbook.compliance.document.cells import say_cell
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.head import HEAD
from pitbook.compliance.sections.source import Source
from pitbook.days import Days
from pitbook.players.exchanges import exchanges_on
from pitbook.players.merges import has_merges, kept_ids
from pitbook.words import Words, later
from pitbook_domain.large_amounts import Exchange, large_cash

if TYPE_CHECKING:
    from pitbook.compliance.document.summary import Summary

_ABOVE = later(
    "Players with more than {amount} in, or out, over all tables and cages, never netted. "
    "Tenders: {tenders}."
)
_FROM = later(
    "Players with {amount} or more in, or out, over all tables and cages, never netted. "
    "Tenders: {tenders}."
)


def _read(source: Source) -> list[Row]:
    return _rows(source, merged_only=False)


def rows_of_merged_players(source: Source) -> list[Row]:
    """The rows that a merge bears on. Merging, or undoing it, changes these and no mark."""
    if not has_merges(source.connection):
        return []
    return [LARGE_CASH.row(row) for row in _rows(source, merged_only=True)]


def _rows(source: Source, *, merged_only: bool) -> list[Row]:
    rule, day = source.thresholds.cash, Days(source.day, source.day)
    found = [each for each in exchanges_on(source.connection, day) if each.tender in rule.tenders]
    kept = kept_ids(source.connection, {each.player for each in found if each.player})
    exchanges = (
        Exchange(
            each.player and kept.get(each.player, each.player), each.tender, each.money, each.is_in
        )
        for each in found
    )
    merged = {(kept[each.player], each.currency) for each in found if each.player in kept}
    return [
        row._asdict()
        for row in large_cash(exchanges, rule)
        if not merged_only or (row.player, row.currency) in merged
    ]


def _say_player(row: Row, words: Words) -> str:
    return str(row["player"] or words.say("Not identified: one exchange"))


def _say_rule(summary: "Summary", words: Words) -> str:
    head = summary.head
    return words.say(
        _FROM if head["large_cash_inclusive"] else _ABOVE,
        amount=words.number(head["large_cash_above"]),
        tenders=say_cell(HEAD.columns["large_cash_tenders"], head["large_cash_tenders"], words),
    )


LARGE_CASH = Section(
    name="large_cash",
    heading=later("Large cash"),
    key=("player", "currency"),
    columns={
        "player": columns.PLAYER,
        "currency": columns.CURRENCY,
        "cash_in": Column("amount", later("In")),
        "cash_out": Column("amount", later("Out")),
    },
    read=_read,
    layouts=[
        Layout(
            "player currency cash_in cash_out",
            notes=[_say_rule],
            cells={"player": _say_player},
            if_empty="explained",
        )
    ],
    attention=[Attention("large_cash", later("Players with large cash"))],
    weight=lambda row: size(row, "cash_in", "cash_out"),
)
