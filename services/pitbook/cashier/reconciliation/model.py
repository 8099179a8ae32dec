"""A reconciliation, as its events leave it. Money is decimal text here, as it is in the log."""

import re
from datetime import date, datetime
from typing import Literal

from msgspec import Struct

from pitbook.errors import NotFoundError
from pitbook.files.errors import FileError
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook_domain.errors import quoted

STREAM = "reconciliations"
JOB = "reconcile"
DEFAULT_SOURCE = "statement"

Status = Literal["running", "done", "failed"]


class Upload(Struct):
    digest: str
    size: int
    options: ReadOptions


class Failure(Struct):
    cause: str
    row: int | None = None
    field: str | None = None
    option: str | None = None
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, error: FileError) -> "Failure":
        return cls(error.cause, error.row, error.field, error.option, error.choices)

    def as_error(self) -> FileError:
        return FileError(
            self.cause, row=self.row, field=self.field, option=self.option, choices=self.choices
        )


class Account(Struct):
    """What was made of the file. It quotes the file, so it is a blob, redacted with it."""

    reading: Reading | None = None
    failure: Failure | None = None


class Total(Struct):
    currency: str
    expected: str
    stated: str
    difference: str


class Outcome(Struct):
    rows: int
    matched: int
    kinds: dict[str, int]
    totals: list[Total]
    # The digests of the blobs that hold the breaks and the claims, in order.
    break_pages: list[str]
    claim_pages: list[str]

    @property
    def breaks(self) -> int:
        return sum(self.kinds.values())


class Booking(Struct):
    status: Literal["running", "done", "stopped"]
    by: str
    at: datetime
    pages: int = 0
    payouts: int = 0
    # Claims whose round was no longer decided, or whose bet was gone, when their turn came.
    skipped: int = 0
    amounts: dict[str, str] = {}


class Reconciliation(Struct):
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


def id_of(number: int) -> str:
    return f"R-{number}"


def number_of(reconciliation_id: str) -> int:
    if not (found := re.fullmatch("R-([1-9][0-9]{0,8})", reconciliation_id)):
        raise no_such_reconciliation(reconciliation_id)
    return int(found[1])


def no_such_reconciliation(reconciliation_id: str) -> NotFoundError:
    return NotFoundError(f"The book has no reconciliation {quoted(reconciliation_id)}.")
