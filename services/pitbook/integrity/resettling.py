"""Settling a round again, after a bug in the judging code was mended. The old settlement stays."""

from collections.abc import Sequence
from itertools import groupby

from pitbook.access import trail
from pitbook.integrity.stream_check import Divergence
from pitbook.log.appending import append, lock
from pitbook.log.book import Book
from pitbook.log.rebuilding import rebuild_stream
from pitbook.rounds.dossiers import require_dossier
from pitbook.rounds.settlements import RoundSettled
from pitbook_domain.round.judge import judge
from pitbook_domain.round.reckoning import judged_through
from pitbook_domain.streams import settlement_stream, table_stream


def resettle(book: Book, by: str, divergences: Sequence[Divergence], reason: str) -> None:
    for table, of_table in groupby(sorted(divergences), key=lambda each: each.table):
        _resettle_table(book, by, table, [each.round for each in of_table], reason)


def _resettle_table(book: Book, by: str, table: str, rounds: list[str], reason: str) -> None:
    stream, settlements = table_stream(table), settlement_stream(table)
    with book.transaction() as connection:
        # The checkpoint first, as a worker takes them.
        connection.execute("SELECT FROM checkpoints WHERE stream = %s FOR UPDATE", (stream,))
        heads = lock(connection, [settlements])
        entries = []
        for round in rounds:
            dossier = require_dossier(connection, table, round)
            settled = RoundSettled(table, round, judged_through(dossier), judge(dossier))
            entries.append(settled.entry(suffix=f"+{heads[settlements].seq}"))
        append(connection, by, {settlements: entries}, heads)
        rebuild_stream(book, stream)
        trail.note(book, by, "rounds_resettled", table=table, rounds=len(rounds), reason=reason)
