"""Keeping the cost of a long topic linear in its events.

Each batch that holds any of a round reads and judges all of it. So what has arrived of a long one
goes into one batch, and while it is still arriving, the batches grow with it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from operator import attrgetter

from pitbook.log.database import Connection, database_now
from pitbook.log.positions import Standing
from pitbook.log.reading import read_pages
from pitbook.log.records import Record

# No ordinary round comes near it.
LONG_EVENTS = 250
MOST_BATCH_EVENTS = 64_000

# For each event that a batch would read again: how long it may be put off, which is several times
# what the reading takes, and how long a silence shows that the sender has no more.
_PUT_OFF = timedelta(microseconds=200)
_SILENCE = timedelta(microseconds=20)


def joined(pages: Iterable[list[Record]]) -> Iterator[list[Record]]:
    """A stream's pages as batches: one that ends amid long topics takes the pages of their rest."""
    pages = iter(pages)
    for page in pages:
        batch = list(page)
        long = {topic for topic, count in _topics(page).items() if count >= LONG_EVENTS}
        while len(batch) < MOST_BATCH_EVENTS and long & _topics(page[-LONG_EVENTS:]).keys():
            page = next(pages, [])
            batch += page
        yield batch


def still_arriving(connection: Connection, behind: Sequence[Standing]) -> set[Standing]:
    """Where a worker does better to wait, since it would read more again than is new."""
    early = [each for each in behind if each.reread > each.events_left and not each.is_outdated]
    if not early:
        return set()
    heads = read_pages(connection, [(each.stream, each.head - 1, each.head) for each in early])
    heard, now = {head.stream: head.recorded_at for head in heads}, database_now(connection)
    return {
        each
        for each in early
        if each.moved_at and now < each.moved_at + each.reread * _PUT_OFF
        if now < heard[each.stream] + each.reread * _SILENCE
    }


def _topics(records: list[Record]) -> Counter[str]:
    topics = Counter(map(attrgetter("topic"), records))
    del topics[None]
    return topics
