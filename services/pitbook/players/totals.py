"""A player's play and cash, added up in each currency."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pitbook.days import Days
from pitbook.log.database import Connection
from pitbook.players.answers import PlayerTotal
from pitbook.players.exchanges import ExchangeRow, exchanges_of
from pitbook.rounds.of_player import play_of
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import DepositMade, DepositReturned, MarkerRepaid
from pitbook_domain.money import Money, Unit


def totals_of(connection: Connection, ids: Sequence[str], days: Days) -> list[PlayerTotal]:
    """Markers and front money are balances, so they count the days before the first too."""
    first, last = days.bounds
    parts: dict[str, list[tuple[str, Money]]] = defaultdict(list)
    rounds: Counter[str] = Counter()
    for play in play_of(connection, ids, first, last):
        rounds[play.currency] += play.rounds
        unit = Unit(play.currency, play.decimals)
        parts[play.currency] += [
            (name, Money(getattr(play, name), unit))
            for name in ("staked", "owed", "paid", "in_play")
        ]
    for exchange in exchanges_of(connection, ids, Days(None, days.last)):
        moved = list(_balances_moved(exchange))
        if exchange.day >= first and exchange.tender != "marker":
            moved.append(("cash_in" if exchange.is_in else "cash_out", exchange.money))
        if moved:
            parts[exchange.currency] += moved
    return [_total(code, rounds[code], parts[code]) for code in sorted(parts)]


def _balances_moved(exchange: ExchangeRow) -> Iterator[tuple[str, Money]]:
    signed = exchange.money if exchange.is_in else -exchange.money
    if exchange.tender == "marker":
        yield "markers", signed
    if exchange.kind == type_of(MarkerRepaid):
        yield "markers", -signed
    if exchange.kind in (type_of(DepositMade), type_of(DepositReturned)):
        yield "deposits", signed


def _total(currency: str, rounds: int, parts: list[tuple[str, Money]]) -> PlayerTotal:
    zero = Money(0, max(amount.unit for _, amount in parts))
    sums: dict[str, Money] = defaultdict(lambda: zero)
    for name, amount in parts:
        sums[name] += amount
    return {
        "currency": currency,
        "rounds": rounds,
        "staked": str(sums["staked"]),
        "owed": str(sums["owed"]),
        "paid": str(sums["paid"]),
        "due": str(sums["owed"] - sums["paid"]),
        "in_play": str(sums["in_play"]),
        "cash_in": str(sums["cash_in"]),
        "cash_out": str(sums["cash_out"]),
        "markers": str(sums["markers"]),
        "deposits": str(sums["deposits"]),
    }
