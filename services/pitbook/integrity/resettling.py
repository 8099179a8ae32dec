"""Settling a round again, after a bug in the judging code was mended. The old settlement stays."""

from collections.abc import Sequence
from itertools import groupby

from pitbook.integrity.events import RoundsResettled
from pitbook.integrity.stream_check import Divergence
from pitbook.log.blobs import put_text
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.publishing import publish_event
from pitbook.rounds.resettling import resettle_rounds
from pitbook_domain.streams import table_stream


def resettle(book: Book, by: str, divergences: Sequence[Divergence], reason: str) -> None:
    digest = None
    for table, of_table in groupby(sorted(divergences), key=lambda each: each.table):
        rounds = [each.round for each in of_table]
        with book.transaction() as connection:
            digest = digest or put_text(connection, "reason", reason)
            last = resettle_rounds(book, by, table, rounds)
            publish_event(book, by, RoundsResettled(table, len(rounds), reason_digest=digest))
        wait_for(book, {table_stream(table): last})
