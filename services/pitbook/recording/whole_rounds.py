"""Taking histories of whole rounds, from a request or a file, in by the way that events come."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

from pitbook.access.users import User
from pitbook.errors import ConflictError, InvalidError, TooLargeError
from pitbook.log.book import Book
from pitbook.log.reading import sum_up_topics
from pitbook.recording.histories import units_of
from pitbook.recording.service import record, refusal_of
from pitbook_domain.admission.body import MAX_REQUEST_EVENTS, shape_rows
from pitbook_domain.catalogue import Fields, type_of
from pitbook_domain.events import RoundRebuilt
from pitbook_domain.money import Unit
from pitbook_domain.streams import table_stream
from pitbook_domain.whole_rounds.rebuilding import LeftOut, Malformed, Rebuilder, Rebuilt, unwrapped

MAX_REQUEST_ROUNDS = MAX_REQUEST_EVENTS
# They are stored in one transaction, which holds their tables' locks.
MAX_DERIVED_EVENTS = 200_000
# The book is asked about this many events' rounds at a time.
_LOOK_UP_EVENTS = 5000
_FROM_ITS_FEED = "The book already has it as events. The two have not been compared."

Rows = Iterable[tuple[int, object]]


@dataclass
class RecordedRounds:
    rounds: int
    recorded: int
    duplicates: int
    passed_over: int
    left_out: list[LeftOut] = field(default_factory=list)


class Intake:
    """The events of one request's or one command's rounds. With no book, every table is new."""

    def __init__(
        self,
        book: Book | None,
        format: str,
        rules: str | Fields | None,
        may_see: Callable[[str], bool] = lambda _table: True,
    ) -> None:
        self._book, self._may_see = book, may_see
        self.rebuilder = Rebuilder(format, rules, self._unit_in_book)
        self.rounds = self.left_out = 0

    def events(
        self, rows: Rows, on_left_out: Callable[[LeftOut], None]
    ) -> Iterator[tuple[int, object]]:
        """Each event with its round's row. A malformed round gives its FieldError."""
        outcomes = self.rebuilder.rebuild(rows)
        for batch in iter(partial(_next_batch, outcomes), []):
            from_feed = self._sent_as_events([one for one in batch if isinstance(one, Rebuilt)])
            for one in batch:
                if isinstance(one, Malformed):
                    yield one.row, one.error
                elif (
                    isinstance(one, Rebuilt)
                    and (table_stream(one.table), one.round) not in from_feed
                ):
                    self.rounds += 1
                    yield from ((one.row, event) for event in one.events)
                else:
                    self.left_out += 1
                    on_left_out(
                        one if isinstance(one, LeftOut) else LeftOut(*one[:3], _FROM_ITS_FEED)
                    )

    def _unit_in_book(self, table: str) -> Unit | None:
        if self._book is None or not self._may_see(table):
            return None
        return units_of(self._book, [table]).get(table)

    def _sent_as_events(self, rounds: Sequence[Rebuilt]) -> set[tuple[str, str]]:
        known = set(self.rebuilder.tables_in_book)
        wanted = {(table_stream(one.table), one.round) for one in rounds if one.table in known}
        if self._book is None or not wanted:
            return set()
        with self._book.connection() as connection:
            found = sum_up_topics(connection, sorted(wanted), [type_of(RoundRebuilt)])
        return {(stream, round) for stream, round, _size, rebuilt in found if rebuilt is None}


def record_rounds(
    book: Book, user: User, rows: Rows, format: str, rules: str | Fields | None = None
) -> RecordedRounds:
    """Record all of the rounds that are clear, or nothing if one is malformed."""
    rows = list(rows)
    if sum(1 for _, value in rows for _ in unwrapped(value)) > MAX_REQUEST_ROUNDS:
        raise too_many_rounds()
    try:
        return _record(book, user, rows, format, rules)
    except ConflictError as error:
        if not any(fault.field in ("currency", "decimals") for fault in error.faults):
            raise
        # Another sender has opened a table, in another currency, since it was found lacking.
        return _record(book, user, rows, format, rules)


def too_many_rounds() -> TooLargeError:
    return TooLargeError(
        f"A request holds at most {MAX_REQUEST_ROUNDS:,} rounds, which make at most "
        f"{MAX_DERIVED_EVENTS:,} events. Send them in several."
    )


def _record(
    book: Book, user: User, rows: Rows, format: str, rules: str | Fields | None
) -> RecordedRounds:
    intake = Intake(book, format, rules, lambda table: not user.tables or table in user.tables)
    left_out: list[LeftOut] = []
    values = list(islice(intake.events(rows, left_out.append), MAX_DERIVED_EVENTS + 1))
    if len(values) > MAX_DERIVED_EVENTS:
        raise too_many_rounds()
    try:
        done = record(book, user, *shape_rows(values))
    except (ConflictError, InvalidError) as error:
        raise refusal_of(intake.rebuilder.in_its_terms(error.faults)) from None
    passed_over = intake.rebuilder.passed_over.total()
    return RecordedRounds(intake.rounds, done.recorded, done.duplicates, passed_over, left_out)


def _next_batch(
    outcomes: Iterator[Rebuilt | LeftOut | Malformed],
) -> list[Rebuilt | LeftOut | Malformed]:
    batch, size = [], 0
    for one in outcomes:
        batch.append(one)
        size += len(one.events) if isinstance(one, Rebuilt) else 1
        if size >= _LOOK_UP_EVENTS:
            break
    return batch
