"""A round's money, a currency at a time. Whoever adds up bets begins here."""

from collections.abc import Iterable

from pitbook_domain.currencies import DECIMALS
from pitbook_domain.money import Unit
from pitbook_domain.round.reckoning import Bet


def bets_by_unit(bets: Iterable[Bet], table: Unit) -> dict[Unit, list[Bet]]:
    """The table's own unit comes first, even with no bets, and then the others by code."""
    own: list[Bet] = []
    others: dict[Unit, list[Bet]] = {}
    for bet in bets:
        (others.setdefault(bet.unit, []) if bet.unit else own).append(bet)
    return {table: own} | {unit: others[unit] for unit in sorted(others)}


def units_staked(bets: Iterable[Bet], table: Unit) -> dict[Unit, list[Bet]]:
    """Only the units that have a bet or, if none has, the table's."""
    return {unit: own for unit, own in bets_by_unit(bets, table).items() if own} or {table: []}


def unit_for(code: str, table: Unit) -> Unit:
    """The scale at which to start a sum in this currency at a table."""
    return table if code == table.code else Unit(code, DECIMALS.get(code, 0))
