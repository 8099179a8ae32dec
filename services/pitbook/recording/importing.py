"""Recording a checked file, a batch to each transaction."""

from collections.abc import Iterator

from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.recording.checking import BATCH_ROWS
from pitbook.recording.scratch import Scratch
from pitbook.recording.service import Recorded, record_screened
from pitbook_domain.admission.screening import ByStream
from pitbook_domain.book_events import read_event


def record_scratch(book: Book, scratch: Scratch) -> Iterator[Recorded]:
    for kept in scratch.batches(BATCH_ROWS):
        batch: ByStream = {}
        for _, row, stream, body in kept:
            batch.setdefault(stream, []).append((row, read_event(body, 0)))
        yield record_screened(book, SHELL, batch)
