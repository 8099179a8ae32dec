"""How far the deferred projectors have come, in figures for monitoring."""

from typing import NamedTuple

from pitbook.log.book import Book
from pitbook.log.database import database_now
from pitbook.log.positions import standings
from pitbook.log.reading import read_pages


class Figures(NamedTuple):
    # Events in the streams that they read, and how many of those all of them have projected.
    recorded: int
    projected: int
    failing_streams: int
    # How long the oldest event that awaits its first projection has waited.
    waited_seconds: float


def read_figures(book: Book) -> Figures:
    """An upgrade does not set `projected` back, so that it can be a counter."""
    with book.connection() as connection:
        deferred = [projector for projector in book.projectors if projector.is_deferred]
        found = standings(connection, deferred, also_done=True)
        slowest = {e.stream: e for e in sorted(found, key=lambda each: -(each.seq or 0))}.values()
        places = [(each.stream, each.seq or 0, each.head) for each in slowest]
        waiting = read_pages(connection, [(s, at, at + 1) for s, at, head in places if at < head])
        now = database_now(connection)
    return Figures(
        recorded=sum(head for _, _, head in places),
        projected=sum(at for _, at, _ in places),
        failing_streams=len({each.stream for each in found if each.error}),
        waited_seconds=(now - min((r.recorded_at for r in waiting), default=now)).total_seconds(),
    )
