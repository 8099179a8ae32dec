"""The transfers and their totals, and the only SQL that writes them. It only ever adds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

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


def post(connection: Connection, transfers: Sequence[Transfer]) -> None:
    if not transfers:
        return
    copy_rows(connection, "transfers", _COLUMNS, transfers)
    totals: dict[_DayKey, list[int]] = defaultdict(lambda: [0, 0])
    players = set()
    for t in transfers:
        totals[t.stream, t.day, t.posted_day, t.debit, t.currency, t.decimals][0] += t.amount
        totals[t.stream, t.day, t.posted_day, t.credit, t.currency, t.decimals][1] += t.amount
        if t.player is not None:
            players.add((t.stream, t.day, t.player))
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
