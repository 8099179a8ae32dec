"""Recording a checked file, a batch to each transaction."""

from collections.abc import Iterator

from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.recording.checking import BATCH_ROWS
from pitbook.recording.scratch import Scratch
from pitbook.recording.service import Recorded, record_screened
from pitbook_domain.admission.body import Row
from pitbook_domain.admission.screening import ByStream
from pitbook_domain.book_events import read_event
from pitbook_domain.events import RoundEnded, RoundRebuilt
from pitbook_domain.streams import stream_of


def record_scratch(book: Book, scratch: Scratch) -> Iterator[Recorded]:
    for rows in _batches(scratch):
        batch: ByStream = {}
        for row, event in rows:
            batch.setdefault(stream_of(event), []).append((row, event))
        yield record_screened(book, SHELL, batch)


def _batches(scratch: Scratch) -> Iterator[list[Row]]:
    """The events of a whole round share its row, and are stored together or not at all."""
    rows: list[Row] = []
    for kept in scratch.batches(BATCH_ROWS):
        rows += [(row, read_event(body, 0)) for _, row, _, body in kept]
        end = _start_of_a_cut_round(rows)
        if end:
            yield rows[:end]
        rows = rows[end:]
    if rows:
        yield rows


def _start_of_a_cut_round(rows: list[Row]) -> int:
    """Where the last whole round begins, if its end is still to come. Otherwise, past the last."""
    for place in reversed(range(len(rows))):
        row, event = rows[place]
        if row != rows[-1][0] or type(event) is RoundEnded:
            break
        if type(event) is RoundRebuilt:
            return place
    return len(rows)
