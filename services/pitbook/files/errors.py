"""What is said of a file that cannot be read: where, why, and the option that settles it."""

from collections.abc import Sequence

from pitbook_domain.errors import Message, any_of


class FileError(Exception):
    def __init__(
        self,
        cause: str,
        *,
        row: int | None = None,
        field: str | None = None,
        option: str | None = None,
        choices: Sequence[str] = (),
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.row = row
        self.field = field
        self.option = option
        self.choices = tuple(choices)
        self.file: str | None = None
        # The field's column, as the file itself names it.
        self.column: str | None = None

    @property
    def message(self) -> str:
        """The cause, and the option as it is given on the command line."""
        return self._advising([f"--{self.option} {_as_argument(c)}" for c in self.choices])

    @property
    def route_message(self) -> str:
        """The cause, and the option as it is given in a query string."""
        name = (self.option or "").replace("-", "_")
        return self._advising([f"{name}={choice}" for choice in self.choices])

    @property
    def place(self) -> str:
        field = self.field
        if field and self.column and self.column.casefold() != field:
            field = f'{field} (column "{self.column}")'
        return ", ".join(filter(None, [self.file, f"row {self.row}" if self.row else None, field]))

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message

    def _advising(self, ways: list[str]) -> str:
        if not ways:
            return self.cause
        return Message("{cause} Give {options}.", cause=self.cause, options=any_of(ways))


class FileTooLargeError(FileError):
    """A file past one of the stated limits."""


def _as_argument(choice: str) -> str:
    return f'"{choice}"' if " " in choice or "*" in choice else choice
