"""A reconciliation, as its events leave it. Money is decimal text here, as it is in the log."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from pitbook.errors import NotFoundError
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook_domain.catalogue import Blob
from pitbook_domain.errors import Message, StoredMessage, quoted
from pitbook_domain.money import Unit

STREAM = "reconciliations"
JOB = "reconcile"
DEFAULT_SOURCE = "statement"

Status = Literal["running", "done", "failed"]
BookingStatus = Literal["running", "done", "stopped"]


class Upload(Struct):
    digest: Blob
    size: int
    options: ReadOptions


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


class Total(Struct):
    currency: str
    expected: str
    stated: str
    difference: str

    @property
    def unit(self) -> Unit:
        return Unit.of_stored(self.currency, self.expected)


class Outcome(Struct):
    rows: int
    matched: int
    kinds: dict[str, int]
    totals: list[Total]
    # The breaks and the claims, in order.
    break_pages: list[Blob]
    claim_pages: list[Blob]

    @property
    def breaks(self) -> int:
        return sum(self.kinds.values())


class Booking(Struct):
    status: BookingStatus
    by: str
    at: datetime
    pages: int = 0
    payouts: int = 0
    # Claims whose round was no longer decided, or whose bet was gone, when their turn came.
    skipped: int = 0
    amounts: dict[str, str] = {}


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
    # The next of the same day, table and source that is done, and one that is still running.
    superseded_by: int | None
    overtaken_by: int | None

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
