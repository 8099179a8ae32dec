"""The transfers and their totals, and the only SQL that writes them. It only ever adds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from operator import attrgetter

from pitbook.ledger.transfers import Transfer, transfers_of_round, transfers_outside_rounds
from pitbook.log.database import Connection, columns_of, copy_rows
from pitbook.rounds.progress import Follower, Progress

_COLUMNS = dict.fromkeys(Transfer._fields, "text") | {
    "day": "date",
    "source": "bigint",
    "position": "integer",
    "at": "timestamptz",
    "played_at": "timestamptz",
    "decimals": "smallint",
    "seq": "bigint",
    "amount": "numeric",
    "posted_day": "date",
    "box": "integer",
}
_ADD_UP = """
    WITH moved (stream, day, posted_day, account, currency, decimals, debits, credits) AS (
        SELECT * FROM unnest(%s::text[], %s::date[], %s::date[], %s::text[], %s::text[],
                             %s::smallint[], %s::numeric[], %s::numeric[])
    ), by_day AS (
        INSERT INTO ledger_days AS held
            (stream, day, posted_day, account, currency, decimals, debits, credits)
        SELECT * FROM moved
        ON CONFLICT (stream, day, posted_day, account, currency, decimals) DO UPDATE
        SET debits = held.debits + excluded.debits, credits = held.credits + excluded.credits
    ), by_player AS (
        INSERT INTO ledger_players (stream, day, player)
        SELECT * FROM unnest(%s::text[], %s::date[], %s::text[]) ON CONFLICT DO NOTHING
    )
    INSERT INTO ledger_totals AS held (stream, account, currency, decimals, debits, credits)
    SELECT stream, account, currency, decimals, sum(debits), sum(credits)
    FROM moved GROUP BY 1, 2, 3, 4
    ON CONFLICT (stream, account, currency, decimals) DO UPDATE
    SET debits = held.debits + excluded.debits, credits = held.credits + excluded.credits
"""

_DayKey = tuple[str, date, date, str, str, int]
_route_of = attrgetter("stream", "day", "posted_day", "currency", "decimals", "debit", "credit")
_amount_of = attrgetter("amount")
_player_of = attrgetter("stream", "day", "player")


def post(connection: Connection, transfers: Sequence[Transfer]) -> None:
    if not transfers:
        return
    copy_rows(connection, "transfers", _COLUMNS, transfers)
    routes: dict[tuple[str, date, date, str, int, str, str], int] = defaultdict(int)
    for route, amount in zip(map(_route_of, transfers), map(_amount_of, transfers), strict=True):
        routes[route] += amount
    totals: dict[_DayKey, list[int]] = defaultdict(lambda: [0, 0])
    for (stream, day, posted_day, currency, decimals, debit, credit), amount in routes.items():
        totals[stream, day, posted_day, debit, currency, decimals][0] += amount
        totals[stream, day, posted_day, credit, currency, decimals][1] += amount
    players = [played for played in set(map(_player_of, transfers)) if played[-1] is not None]
    sums = columns_of((*key, *sides) for key, sides in totals.items())
    connection.execute(_ADD_UP, [*sums, *(columns_of(players) or [[], [], []])])


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    transfers: list[Transfer] = []
    for own in progress:
        transfers += transfers_outside_rounds(own)
        for reckoning in own.reckonings:
            transfers += transfers_of_round(own.stream, reckoning, own.events[0].seq)
    post(connection, transfers)


FOLLOWERS = [
    Follower(
        ("transfers", "ledger_days", "ledger_totals", "ledger_players"), _follow, name="ledger"
    )
]
