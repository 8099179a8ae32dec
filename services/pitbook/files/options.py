"""The options that settle what a file leaves open."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any, TypeVar

import click

from pitbook.files.errors import FileError
from pitbook_domain.errors import Message, quoted

DECIMALS = ("comma", "point")
DATE_ORDERS = ("day-first", "month-first")
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}

HELP = {
    "decimal": "The decimal mark of amounts such as 1,250.",
    "dates": "The order of dates such as 03/04/2026.",
    "delimiter": "What separates the cells of a text file.",
    "encoding": "The encoding of a text file, such as cp850.",
    "sheet": "The sheet of a workbook to read.",
    "column": "FIELD=HEADER: the column that holds a field. May be repeated.",
    "ignore_column": "A column to leave unread. May be repeated.",
}
CHOICES = {"decimal": DECIMALS, "dates": DATE_ORDERS, "delimiter": tuple(DELIMITERS)}
REPEATED = ("column", "ignore_column")

Result = TypeVar("Result")


@dataclass(frozen=True)
class ReadOptions:
    """What is left out is worked out from the file."""

    decimal: str | None = None
    dates: str | None = None
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    column: Sequence[str] = ()
    ignore_column: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                cause = Message("{text} is not known.", text=quoted(value))
                raise FileError(cause, field=name, option=name, choices=choices)
        for pair in self.column:
            if "=" not in pair:
                raise FileError(
                    Message("{text} is not FIELD=HEADER.", text=quoted(pair)), field="column"
                )
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding).read()
            except (LookupError, ValueError):
                cause = Message("{text} is no encoding of text.", text=quoted(self.encoding))
                raise FileError(cause, field="encoding") from None


def reading_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """Gives a click command the options above, which it receives as `options`."""
    names = [field.name for field in fields(ReadOptions)]

    @wraps(command)
    def with_options(*arguments: Any, **given: Any) -> Result:
        try:
            options = ReadOptions(**{name: given.pop(name) for name in names})
        except FileError as error:
            raise click.UsageError(str(error)) from None
        return command(*arguments, options=options, **given)

    decorated: Callable[..., Result] = with_options
    for name in reversed(names):
        decorated = click.option(
            f"--{name.replace('_', '-')}",
            type=click.Choice(CHOICES[name]) if name in CHOICES else str,
            multiple=name in REPEATED,
            help=HELP[name],
        )(decorated)
    return decorated
