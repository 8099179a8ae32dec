"""The bets that won at least the threshold, beyond their stake."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section, size
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.rounds.of_day import bets_that_won
from pitbook.words import Words, later
from pitbook_domain.large_amounts import least_large_win
from pitbook_domain.money import MAX_DECIMALS, Money, Unit
from pitbook_domain.streams import name_of

if TYPE_CHECKING:
    from pitbook.compliance.document.summary import Summary


def _read(source: Source) -> Iterator[Row]:
    least = [least_large_win(source.thresholds.win, scale) for scale in range(MAX_DECIMALS + 1)]
    for bet in bets_that_won(source.connection, source.day, least):
        unit = Unit(bet.currency, bet.decimals)
        staked, owed = Money(bet.staked, unit), Money(bet.owed, unit)
        amounts = {"staked": staked, "owed": owed, "won": owed - staked}
        yield bet._asdict() | amounts | {"table": name_of(bet.stream)}


def _say_rule(summary: "Summary", words: Words) -> str:
    amount = words.number(summary.head["large_win_from"])
    return words.say("Bets that won {amount} or more beyond their stake.", amount=amount)


LARGE_WINS = Section(
    name="large_wins",
    heading=later("Large wins"),
    key=("table", "round", "box", "player"),
    columns={
        **columns.OF_A_ROUND,
        "box": columns.BOX,
        "player": columns.PLAYER,
        "currency": columns.CURRENCY,
        "staked": columns.STAKED,
        "owed": columns.OWED,
        "won": Column("amount", later("Won")),
    },
    read=_read,
    layouts=[
        Layout(
            "at table round box player currency staked owed won",
            notes=[_say_rule],
            if_empty="explained",
        )
    ],
    attention=[Attention("large_wins", later("Large wins"))],
    weight=lambda row: size(row, "won"),
)
