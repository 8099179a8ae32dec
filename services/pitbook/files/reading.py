"""The account of how a file was read, which goes back to whoever sent it."""

from msgspec import Struct

from pitbook.files import limits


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
        ]
        lines = [f"Read as {', '.join(filter(None, parts))}."]
        if self.ignored_columns:
            lines.append(f"Columns not used: {', '.join(self.ignored_columns)}.")
        if self.passed_over:
            shown = [f"{passed.row} ({passed.why})" for passed in self.passed_over[:10]]
            more = self.passed_over_count - len(shown)
            lines.append(f"Rows passed over: {', '.join(shown)}{f' and {more} more' * (more > 0)}.")
        return " ".join([*lines, *self.warnings])
