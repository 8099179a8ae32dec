"""The transfers and their totals, and the only SQL that writes them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

from pitbook.ledger.transfers import Transfer, transfers_of_round, transfers_outside_rounds
from pitbook.log.database import Connection, columns_of, sync_rows
from pitbook.rounds.progress import Follower, Progress
from pitbook.rounds.stored import read_day

_COLUMNS = dict.fromkeys(Transfer._fields, "text") | {
    "day": "date",
    "source": "bigint",
    "position": "integer",
    "at": "timestamptz",
    "seq": "bigint",
    "amount": "numeric",
    "posted_day": "date",
    "box": "integer",
}
_HELD = f"SELECT ctid, {', '.join(Transfer._fields)} FROM transfers"
_HELD_OF_ROUNDS = f"""
    SELECT found.*
    FROM unnest(%s::text[], %s::date[], %s::bigint[]) AS wanted (stream, day, source), LATERAL (
        {_HELD} WHERE stream = wanted.stream AND day = wanted.day AND source = wanted.source
        AND round IS NOT NULL OFFSET 0
    ) AS found
"""
_ADD_UP = """
    WITH moved (stream, day, posted_day, account, currency, debits, credits) AS (
        SELECT * FROM unnest(%s::text[], %s::date[], %s::date[], %s::text[], %s::text[],
                             %s::numeric[], %s::numeric[])
    ), by_day AS (
        INSERT INTO ledger_days AS held SELECT * FROM moved
        ON CONFLICT (stream, day, posted_day, account, currency) DO UPDATE
        SET debits = held.debits + excluded.debits, credits = held.credits + excluded.credits
    )
    INSERT INTO ledger_totals AS held
    SELECT stream, account, currency, sum(debits), sum(credits) FROM moved GROUP BY 1, 2, 3
    ON CONFLICT (stream, account, currency) DO UPDATE
    SET debits = held.debits + excluded.debits, credits = held.credits + excluded.credits
"""
_IS_EMPTY = "stream = ANY(%(streams)s) AND debits = 0 AND credits = 0"
_DROP_EMPTY = f"""
    WITH by_day AS (DELETE FROM ledger_days WHERE {_IS_EMPTY})
    DELETE FROM ledger_totals WHERE {_IS_EMPTY}
"""

_DayKey = tuple[str, date, date, str, str]


def sync_transfers(
    connection: Connection, stream: str, key: str, wanted: Sequence[Transfer]
) -> None:
    """Make the stream's transfers under `key` exactly these, which must all carry that key."""
    held = connection.execute(f"{_HELD} WHERE stream = %s AND key = %s", (stream, key))
    _sync(connection, held.fetchall(), wanted)


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    wanted: list[Transfer] = []
    earlier = []
    for own in progress:
        wanted += transfers_outside_rounds(own)
        for reckoning in own.reckonings:
            wanted += transfers_of_round(own.stream, reckoning)
            if reckoning.dossier.round in own.earlier:
                source = reckoning.dossier.events[0].seq
                earlier.append((own.stream, read_day(reckoning.day), source))
    held = connection.execute(_HELD_OF_ROUNDS, columns_of(earlier)).fetchall() if earlier else []
    _sync(connection, held, wanted)


def _sync(
    connection: Connection, held: Iterable[tuple[Any, ...]], wanted: Sequence[Transfer]
) -> None:
    added, removed = sync_rows(connection, "transfers", _COLUMNS, held, wanted)
    totals: dict[_DayKey, list[int]] = defaultdict(lambda: [0, 0])
    for sign, transfers in ((1, added), (-1, map(Transfer._make, removed))):
        for t in transfers:
            totals[t.stream, t.day, t.posted_day, t.debit, t.currency][0] += sign * t.amount
            totals[t.stream, t.day, t.posted_day, t.credit, t.currency][1] += sign * t.amount
    if totals:
        connection.execute(_ADD_UP, columns_of((*key, *sums) for key, sums in totals.items()))
    if removed:
        connection.execute(_DROP_EMPTY, {"streams": list({row[0] for row in removed})})


FOLLOWERS = [Follower(("transfers", "ledger_days", "ledger_totals"), _follow)]
