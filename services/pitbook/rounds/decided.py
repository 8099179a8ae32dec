"""A day's decided rounds and the rules that they were dealt under, for whoever adds them up."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.rounds.stored import read_rules, read_sheet
from pitbook_domain.round.reckoning import Bet
from pitbook_domain.rules import Rules

_DECIDED = """
    SELECT dealer, rules, currency, sheet FROM rounds
    WHERE stream = %s AND day = %s AND status IN ('settled', 'void')
"""


class DecidedRound(NamedTuple):
    dealer: str | None
    rules_digest: str
    currency: str
    bets: list[Bet]


def decided_rounds(connection: Connection, stream: str, day: date) -> Iterator[DecidedRound]:
    for dealer, rules, currency, sheet in connection.execute(_DECIDED, (stream, day), binary=True):
        yield DecidedRound(dealer, rules, currency, read_sheet(sheet).bets)


def rules_named(connection: Connection, stream: str, digest: str) -> Rules:
    query = "SELECT rules FROM rule_sets WHERE stream = %s AND digest = %s"
    ((rules,),) = connection.execute(query, (stream, digest)).fetchall()
    return read_rules(rules)


def rules_in_use(connection: Connection) -> list[Rules]:
    found = connection.execute("SELECT DISTINCT rules FROM rule_sets")
    return [read_rules(rules) for (rules,) in found]
