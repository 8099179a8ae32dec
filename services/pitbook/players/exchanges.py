"""Reading exchanges: money or credit that changed hands with a player, at a table or a cage."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple, get_args

from pitbook.days import Days
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager
from pitbook.log.rows import columns, read_rows, stream_rows
from pitbook.players.answers import ExchangeAnswer
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import MoneyIn, Tender
from pitbook_domain.money import Money
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import TABLE, name_of

_COMING_IN = frozenset(map(type_of, get_args(MoneyIn)))


class ExchangeRow(NamedTuple):
    day: date
    at: datetime
    stream: str
    # Its own, or that of the amendment that last touched it.
    seq: int
    event: str
    kind: str
    player: str | None
    tender: Tender
    # As stored, so it carries its scale.
    amount: str
    currency: str
    amendment: str | None

    @property
    def money(self) -> Money:
        return Money.of_stored(self.currency, self.amount)

    @property
    def is_in(self) -> bool:
        return self.kind in _COMING_IN


_BY_TIME = Pager({"day": date, "at": datetime, "stream": str, "seq": int, "event": str}, indexed=2)
_OF_DAYS = f"SELECT {columns(ExchangeRow)} FROM exchanges WHERE day BETWEEN %s AND %s"
_OF_PLAYERS = f"{_OF_DAYS} AND player = ANY(%s)"
_IN_ORDER = f" ORDER BY {', '.join(_BY_TIME.key)}"


def page_of_exchanges(
    connection: Connection,
    days: Days,
    limit: int,
    cursor: str | None,
    ids: Sequence[str] | None = None,
    *,
    newest_first: bool = False,
) -> Page[ExchangeRow]:
    query, values = (_OF_PLAYERS, [list(ids)]) if ids else (_OF_DAYS, [])
    return _BY_TIME.read(
        connection, ExchangeRow, query, [*days.bounds, *values], limit, cursor,
        descending=newest_first,
    )  # fmt: skip


def exchanges_on(connection: Connection, days: Days) -> Iterator[ExchangeRow]:
    """In order of time. It needs a transaction."""
    return stream_rows(connection, ExchangeRow, _OF_DAYS + _IN_ORDER, days.bounds)


def exchanges_of(connection: Connection, ids: Sequence[str], days: Days) -> list[ExchangeRow]:
    return read_rows(connection, ExchangeRow, _OF_PLAYERS + _IN_ORDER, (*days.bounds, list(ids)))


def exchangers_among(connection: Connection, ids: Sequence[str]) -> set[str]:
    query = "SELECT DISTINCT player FROM exchanges WHERE player = ANY(%s)"
    return {player for (player,) in connection.execute(query, (list(ids),))}


def describe_exchange(row: ExchangeRow) -> ExchangeAnswer:
    return {
        "at": write_time(row.at),
        "place": name_of(row.stream),
        "player": row.player,
        "direction": "in" if row.is_in else "out",
        "tender": row.tender,
        "amount": row.amount,
        "currency": row.currency,
        "unidentified": row.player is None,
        "kind": row.kind,
        "place_kind": "table" if row.stream.startswith(TABLE) else "cage",
        "day": row.day.isoformat(),
        "event": row.event,
        "amendment": row.amendment,
    }
