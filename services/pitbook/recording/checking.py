"""Checking files of events from first row to last, as the API would, into a scratch book."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path

from msgspec import structs

from pitbook.errors import InvalidError
from pitbook.files.event_rows import read_event_rows
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.log.reading import heads, read_ids
from pitbook.recording.histories import read_histories, stakes_in, units_of
from pitbook.recording.scratch import Scratch
from pitbook.recording.service import new_salt
from pitbook_domain.admission.body import shape_rows
from pitbook_domain.admission.history import History, admit
from pitbook_domain.admission.screening import ByStream, Screening, tables_of
from pitbook_domain.admission.shape import number_as_text
from pitbook_domain.admission.values import in_utc
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.errors import Fault, FieldError
from pitbook_domain.events import ChipsBought, ChipsCashed, Event
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.leap_seconds import without_leap_second
from pitbook_domain.streams import TABLE, stream_of
from pitbook_domain.whole_rounds.rebuilding import format_of

BATCH_ROWS = 5000
SHOWN_FAULTS = 20

_TO_BE_DERIVED = "(derived)"
_NAMES = ("id", "after", "table", "cage", "round", "player", "dealer", "shoe", "slip")


class FileCheck:
    """With a book, rows are also held against what it has. Only new events go to the scratch."""

    def __init__(self, scratch: Scratch, calendar: Calendar, book: Book | None = None) -> None:
        self._scratch = scratch
        self._calendar = calendar
        self._book = book
        stakes_of = None if book is None else partial(stakes_in, book)
        self._screening = Screening({}, calendar, datetime.now(UTC), stakes_of)
        self.duplicates = 0

    def check(self, path: Path, options: ReadOptions, on_rows: Callable[[int], None]) -> Reading:
        reading = Reading()
        self.check_rows(path, read_event_rows(path, options, reading), on_rows)
        return reading

    def check_rows(
        self,
        path: Path,
        rows: Iterator[tuple[int, object]],
        on_rows: Callable[[int], None],
        reworded: Callable[[list[Fault]], list[Fault]] = list,
    ) -> None:
        """Check the events that a file holds, or that its rows stand for."""
        self._scratch.start_file()
        while values := [(row, self._completed(raw)) for row, raw in islice(rows, BATCH_ROWS)]:
            if faults := self._check_batch(values):
                raise InvalidError(_in_words(path, reworded(faults)))
            on_rows(len(values))

    def _check_batch(self, values: list[tuple[int, object]]) -> list[Fault]:
        rows, faults = shape_rows(values)
        if self._book is not None:
            self._screening.learn(units_of(self._book, tables_of(rows)))
        batch, refused = self._screening.screen(rows)
        if faults or refused:
            return faults + refused
        self._derive_ids([event for _, event in rows if event.id == _TO_BE_DERIVED])
        place = {id(event): (n, row) for n, (row, event) in enumerate(rows)}
        new = []
        for stream, history in self._histories(batch):
            admitted = admit(batch[stream], history, new_salt)
            faults += admitted.faults
            self.duplicates += admitted.duplicates
            self._scratch.keep_rounds(stream, history)
            new += [(*place[id(event)], stream, event) for event in admitted.events]
        self._scratch.keep_events([kept[1:] for kept in sorted(new)])
        return faults

    def _derive_ids(self, events: list[Event]) -> None:
        """An id comes from the stored form, so importing a file again adds nothing.

        Format 1 stored a cage's forints, among others, without decimals. Where the book has an
        exchange under the id of that form, it keeps that id.
        """
        earlier: dict[str, dict[str, Event]] = {}
        for event in events:
            digest = _digest(event)
            alike = self._scratch.count_alike(digest)
            if isinstance(event, ChipsBought | ChipsCashed) and event.cage and self._book:
                whole, _, fraction = event.amount.partition(".")
                if fraction and not int(fraction):
                    was = f"{_digest(structs.replace(event, amount=whole))}-{alike}"
                    earlier.setdefault(stream_of(event), {})[was] = event
            event.id = f"{digest}-{alike}"
        if earlier and self._book is not None:
            with self._book.connection() as connection:
                for stream, by_id in earlier.items():
                    for record in read_ids(connection, stream, by_id):
                        by_id[record.id].id = record.id

    def _histories(self, batch: ByStream) -> Iterator[tuple[str, History]]:
        histories = {stream: History(awaits_opening=stream.startswith(TABLE)) for stream in batch}
        if self._book is not None:
            with self._book.connection() as connection:
                sizes = heads(connection, list(batch))
                histories = read_histories(connection, batch, sizes, SHELL, is_thorough=True)
        for stream, history in histories.items():
            self._scratch.extend_history(stream, batch[stream], history)
            yield stream, history

    def _completed(self, raw: object) -> object:
        """A file may leave out ids, write them as numbers, and give local times."""
        if not isinstance(raw, dict):
            return raw
        if "type" not in raw and (format := format_of(raw)):
            return FieldError(f"It is a whole round, not an event. Give --format {format}.")
        if raw.get("id") in (None, ""):
            raw["id"] = _TO_BE_DERIVED
        for name in _NAMES:
            if type(raw.get(name)) in (int, Decimal):
                raw[name] = number_as_text(raw[name]).removesuffix(".0")
        at = raw.get("at")
        if isinstance(at, str) and not at.endswith("Z") and (wall := _wall_clock(at)):
            try:
                in_utc(wall.replace(tzinfo=UTC))
                raw["at"] = self._calendar.moment_of(wall).isoformat()
            except FieldError as error:
                return error
        return raw


def _digest(event: Event) -> str:
    if isinstance(event, ChipsBought | ChipsCashed):
        event = structs.replace(event, on_credit=False)
    return sha256(encode_sorted(structs.replace(event, v=0, gaming_day=""))).hexdigest()[:24]


def _wall_clock(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(without_leap_second(text))
    except ValueError:
        return None
    # A date alone is no time, and midnight would be a guess.
    return moment if moment.tzinfo is None and ":" in text else None


def name_of_file(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def _in_words(path: Path, faults: list[Fault]) -> str:
    name = name_of_file(path)
    lines: dict[str, str] = {}
    # One mistake, a table never opened say, may fail every row after it.
    for fault in sorted(faults, key=lambda fault: fault.row or 0):
        lines.setdefault(f"{fault.field} {fault.message}", f"{name}, {fault}")
    shown = list(lines.values())[:SHOWN_FAULTS]
    if len(faults) > len(shown):
        shown.append(f"At least {len(faults) - len(shown):,} more rows are refused.")
    return "\n".join(shown)
