"""A reconciliation, as its events leave it. Money is decimal text here, as it is in the log."""

import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from msgspec import Struct

from pitbook.errors import NotFoundError
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook_domain.canonical import always_stored
from pitbook_domain.catalogue import Blob
from pitbook_domain.errors import Message, StoredMessage, quoted
from pitbook_domain.matching.coverage import Coverage
from pitbook_domain.matching.records import BookRound, Payment
from pitbook_domain.matching.statement import Why
from pitbook_domain.money import Unit

STREAM = "reconciliations"
JOB = "reconcile"
DEFAULT_SOURCE = "statement"
LONGEST_WINDOW = timedelta(days=32)

Status = Literal["running", "done", "failed"]
BookingStatus = Literal["running", "done", "stopped", "reversing", "reversed"]
# The last page of claims that was gone through: 0 or an earlier reconciliation, and its page.
Cursor = tuple[int, int]


class Upload(Struct, omit_defaults=True):
    digest: Blob
    size: int
    options: ReadOptions
    allow_empty: bool = False


class Failure(Struct):
    cause: str
    row: int | None = None
    field: str | None = None
    option: str | None = None
    choices: tuple[str, ...] = ()
    # The cause again, to be said in any language. Format 1 kept only the English.
    message: StoredMessage | None = None

    @classmethod
    def of(cls, error: FileError) -> "Failure":
        message = StoredMessage.of(error.cause)
        return cls(error.cause, error.row, error.field, error.option, error.choices, message)

    def as_error(self) -> FileError:
        cause = self.message.message() if self.message else self.cause
        return FileError(
            cause, row=self.row, field=self.field, option=self.option, choices=self.choices
        )


class FileAccount(Struct):
    """What was made of the file. It quotes the file, so it is a blob, redacted with it."""

    reading: Reading | None = None
    failure: Failure | None = None


class Total(Struct, omit_defaults=True):
    currency: str
    expected: str
    stated: str
    difference: str
    stakes_expected: str | None = None
    stakes_stated: str | None = None
    stakes_difference: str | None = None

    @property
    def unit(self) -> Unit:
        return Unit.of_stored(self.currency, self.expected)


class PassedOver(Struct):
    why: Why
    currency: str
    rows: int
    amount: str


class Assumed(Struct):
    row: int
    table: str
    round: str
    box: int
    player: str | None
    currency: str
    amount: str
    payout: str | None

    @classmethod
    def of(cls, row: int, book: BookRound, payment: Payment) -> "Assumed":
        bet = book.table, book.round, payment.box, payment.player
        return cls(row, *bet, book.currency, book.unit.write(payment.amount), payment.reference)


class Outcome(Struct, omit_defaults=True):
    rows: int
    matched: int
    kinds: dict[str, int]
    totals: list[Total]
    # The breaks and the claims, in order.
    break_pages: list[Blob]
    claim_pages: list[Blob]
    # The first page that may hold a claim on a round outside the scope.
    late_from: int | None = None
    passed_over: list[PassedOver] = []
    assumed: list[Assumed] = []
    assumed_count: int = 0
    # None where they were not counted.
    unchecked: int | None = None

    @property
    def breaks(self) -> int:
        return sum(self.kinds.values())


class Reversal(Struct):
    by: str
    at: datetime
    payouts: int
    amounts: dict[str, str]


class Booking(Struct, omit_defaults=True):
    status: BookingStatus
    by: str
    at: datetime
    pages: int = always_stored(0)
    payouts: int = always_stored(0)
    # Claims whose round was no longer decided, or whose bet was gone, when their turn came.
    skipped: int = always_stored(0)
    amounts: dict[str, str] = always_stored({})
    # None where each step was one page of its own.
    cursor: Cursor | None = None
    reversal: Reversal | None = None
    # The bets that it left underpaid or overpaid.
    left_due: int = 0
    # The first rows that it took for payouts made since the matching, and how many there were.
    assumed: list[Assumed] = []
    assumed_count: int = 0

    @property
    def stands(self) -> bool:
        return self.reversal is None

    @property
    def reached(self) -> Cursor:
        return self.cursor or (0, self.pages - 1)


@dataclass
class Reconciliation:
    number: int
    day: date
    table: str | None
    source: str
    status: Status
    started_by: str
    started_at: datetime
    upload: Upload
    account: str | None
    finished_at: datetime | None
    outcome: Outcome | None
    booking: Booking | None
    resolved: int
    # The next of the same scope and source that is done, and one that is still running.
    superseded_by: int | None
    overtaken_by: int | None
    # A window has these, and its `day` is its first.
    since: datetime | None = None
    until: datetime | None = None
    last_day: date | None = None
    brand: str | None = None
    # Its breaks that have no resolution, and that another statement has taken up.
    cleared: int = 0

    @property
    def coverage(self) -> Coverage:
        last_day = self.last_day or self.day
        return Coverage(self.day, last_day, self.since, self.until, self.table, self.brand)

    @property
    def id(self) -> str:
        return id_of(self.number)


def job_of(reconciliation_id: str) -> str:
    """The name under which one process at a time works on it."""
    return f"{JOB} {reconciliation_id}"


def id_of(number: int) -> str:
    return f"R-{number}"


def number_of(reconciliation_id: str) -> int:
    if not (found := re.fullmatch("R-([1-9][0-9]{0,8})", reconciliation_id)):
        raise no_such_reconciliation(reconciliation_id)
    return int(found[1])


def no_such_reconciliation(reconciliation_id: str) -> NotFoundError:
    return NotFoundError(
        Message("The book has no reconciliation {statement}.", statement=quoted(reconciliation_id))
    )
