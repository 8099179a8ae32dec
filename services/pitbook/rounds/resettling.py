"""Settling rounds again under today's judge. What they were settled at stays in the log."""

import secrets
from collections.abc import Sequence

from msgspec import structs

from pitbook.log.appending import append, lock
from pitbook.log.book import Book
from pitbook.log.nudging import CATCH_UP, SETTLE_QUEUE
from pitbook.rounds.dossiers import read_dossiers
from pitbook.rounds.settlements import RoundSettled
from pitbook_domain.book_events import RoundResettled
from pitbook_domain.canonical import canonical
from pitbook_domain.catalogue import FORMAT_VERSION
from pitbook_domain.round.judge import judge
from pitbook_domain.round.verdict import JUDGE_VERSION
from pitbook_domain.streams import settlement_stream, table_stream


def resettle_rounds(book: Book, by: str, table: str, rounds: Sequence[str]) -> int:
    """Each round gains an event, on which the ledger posts the difference, and a new settlement.

    Gives the table's last position, which a caller may wait for the projections to reach.
    """
    stream = table_stream(table)
    with book.transaction() as connection:
        heads = lock(connection, [stream])
        seq, now = heads[stream].seq, heads[stream].now
        day = book.calendar.day_of(now).isoformat()
        entries, settlements = [], []
        for round, dossier in read_dossiers(connection, table, rounds).items():
            seq += 1
            event = RoundResettled(
                id=f"resettled-{secrets.token_hex(8)}",
                at=now,
                v=FORMAT_VERSION,
                gaming_day=day,
                table=table,
                round=round,
                judge=JUDGE_VERSION,
            )
            entries.append((event.id, event.type, round, canonical(event)))
            dossier.events.append(structs.replace(event, seq=seq))
            settlements.append(RoundSettled(table, round, seq, judge(dossier)).entry())
        append(connection, by, {stream: entries}, heads)
        append(connection, by, {settlement_stream(table): settlements})
        book.nudge(CATCH_UP, SETTLE_QUEUE)
    return seq
