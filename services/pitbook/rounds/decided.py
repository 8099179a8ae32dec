"""A day's decided rounds and the rules that they were dealt under, for whoever adds them up."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.rounds.stored import read_rules, read_sheet
from pitbook_domain.money import Unit
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.round.units import bets_by_unit
from pitbook_domain.rules import Rules

_DECIDED = """
    SELECT dealer, rules, currency, decimals, currencies, sheet FROM rounds
    WHERE stream = %s AND day = %s AND status IN ('settled', 'void')
"""


class DecidedRound(NamedTuple):
    """A round's bets in one currency."""

    dealer: str | None
    rules_digest: str
    currency: str
    bets: list[Bet]
    # Given where the currency is not the table's.
    decimals: int | None = None
    # Whether several boxes took the same cards.
    common: bool = False


def decided_rounds(connection: Connection, stream: str, day: date) -> Iterator[DecidedRound]:
    found = connection.execute(_DECIDED, (stream, day), binary=True)
    for dealer, rules, currency, decimals, currencies, sheet in found:
        read = read_sheet(sheet)
        if currencies is None:
            yield DecidedRound(dealer, rules, currency, read.bets, None, read.common)
            continue
        for unit, own in bets_by_unit(read.bets, Unit(currency, decimals)).items():
            scale = None if unit.code == currency else unit.decimals
            yield DecidedRound(dealer, rules, unit.code, own, scale, read.common)


def rules_named(connection: Connection, stream: str, digest: str) -> Rules:
    query = "SELECT rules FROM rule_sets WHERE stream = %s AND digest = %s"
    ((rules,),) = connection.execute(query, (stream, digest)).fetchall()
    return read_rules(rules)


def rules_in_use(connection: Connection) -> list[Rules]:
    found = connection.execute("SELECT DISTINCT rules FROM rule_sets")
    return [read_rules(rules) for (rules,) in found]
