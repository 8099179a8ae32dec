"""The whole book's play in a few figures. It reads every round, so it is for small books."""

from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows
from pitbook.rounds.sums import ROUNDS_BY_CURRENCY
from pitbook_domain.money import Money, Unit

_SIZE = """
    SELECT count(*) AS rounds, count(DISTINCT day) AS days, (SELECT count(*) FROM tables) AS tables,
           count(*) FILTER (WHERE status = 'held') AS held
    FROM rounds
"""
_MISPAID = f"""
    SELECT decimals, count(*) AS rounds, sum(underpaid) AS under, sum(overpaid) AS over
    FROM {ROUNDS_BY_CURRENCY} WHERE 'mispaid' = ANY(findings) AND currency = %s
    AND underpaid + overpaid > 0 GROUP BY decimals
"""


class BookSize(NamedTuple):
    rounds: int
    days: int
    tables: int
    held: int


class Mispaid(NamedTuple):
    rounds: int
    under: Money
    over: Money


class _MispaidAtScale(NamedTuple):
    decimals: int
    rounds: int
    under: int
    over: int


def read_size(connection: Connection) -> BookSize:
    return read_rows(connection, BookSize, _SIZE)[0]


def read_mispaid(connection: Connection, unit: Unit) -> Mispaid:
    """In the unit's currency, at its scale or at a table's wider one."""
    rounds, under, over = 0, Money(0, unit), Money(0, unit)
    for row in read_rows(connection, _MispaidAtScale, _MISPAID, [unit.code]):
        stored = Unit(unit.code, row.decimals)
        rounds += row.rounds
        under += Money(row.under, stored)
        over += Money(row.over, stored)
    return Mispaid(rounds, under, over)
