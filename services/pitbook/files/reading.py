"""The account of how a file was read, which goes back to whoever sent it."""

from typing import Annotated, Literal, TypedDict, cast

from msgspec import Struct, to_builtins

from pitbook.files import limits
from pitbook_domain.answers import AmountText, about
from pitbook_domain.errors import StoredMessage


class PassedOverAnswer(TypedDict):
    row: int
    why: Literal["title", "empty", "header", "total", "note"]
    text: str


class SampleRow(TypedDict):
    row: int
    kind: Literal["stake", "win", "rollback", "other"]
    failed: bool
    table: str | None
    round: str
    player: str | None
    reference: str | None
    reverses: str | None
    amount: AmountText | None
    currency: str


class ReadingAnswer(TypedDict):
    format: str
    encoding: str | None
    delimiter: str | None
    sheet: str | None
    header_row: int | None
    decimal: str | None
    dates: str | None
    layout: str | None
    scale: Annotated[int, about("What the amounts were divided by.")]
    columns: dict[str, str]
    ignored_columns: list[str]
    kinds: Annotated[dict[str, str], about("What each word was taken for.")]
    statuses: dict[str, str]
    sample: Annotated[list[SampleRow], about("The first rows of each kind, as read.")]
    passed_over: list[PassedOverAnswer]
    passed_over_count: int
    warnings: list[str]


class PassedOver(Struct):
    row: int
    # One of: title, empty, header, total, note.
    why: str
    text: str = ""


class Reading(Struct, kw_only=True):
    """It fills in as the rows are read."""

    format: str = ""
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    decimal: str | None = None
    dates: str | None = None
    columns: dict[str, str] = {}
    ignored_columns: list[str] = []
    passed_over: list[PassedOver] = []
    passed_over_count: int = 0
    warnings: list[str] = []
    # The warnings again, to be said in any language. Older readings have only the English.
    warning_messages: list[StoredMessage] = []
    layout: str | None = None
    scale: int = 1
    kinds: dict[str, str] = {}
    statuses: dict[str, str] = {}
    sample: list[SampleRow] = []

    def warn(self, message: str) -> None:
        self.warnings.append(str(message))
        self.warning_messages.append(StoredMessage.of(message))

    def answer(self) -> ReadingAnswer:
        whole = to_builtins(self)
        return cast(ReadingAnswer, {name: whole[name] for name in ReadingAnswer.__annotations__})

    def pass_over(self, row: int, why: str, text: str = "") -> None:
        self.passed_over_count += 1
        if len(self.passed_over) < limits.PASSED_OVER_LISTED:
            self.passed_over.append(PassedOver(row, why, text))

    def in_words(self) -> str:
        parts = [
            self.format.upper(),
            self.sheet and f'sheet "{self.sheet}"',
            self.encoding,
            self.delimiter and f"{self.delimiter} between cells",
            self.decimal and f"decimal {self.decimal}",
            self.dates and f"dates {self.dates}",
            self.layout and f"layout {self.layout}",
            f"amounts divided by {self.scale:,}" if self.scale > 1 else None,
        ]
        lines = [f"Read as {', '.join(filter(None, parts))}."]
        if self.ignored_columns:
            lines.append(f"Columns not used: {', '.join(self.ignored_columns)}.")
        if self.passed_over:
            shown = [f"{passed.row} ({passed.why})" for passed in self.passed_over[:10]]
            more = self.passed_over_count - len(shown)
            lines.append(f"Rows passed over: {', '.join(shown)}{f' and {more} more' * (more > 0)}.")
        return " ".join([*lines, *self.warnings])


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text[:120])
