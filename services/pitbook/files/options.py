"""The options that settle what a file leaves open."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from pitbook.files.errors import FileError
from pitbook.files.layouts import check_scale, layout_given, layout_names, layout_text
from pitbook.files.limits import LAYOUT_CHARACTERS
from pitbook.files.meanings import pairs_given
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
    "kind": "VALUE=stake|win|rollback|other: what a word means; * is any other. May be repeated.",
    "status": "VALUE=ok|failed: whether rows with that status count. May be repeated.",
    "layout": "The name of a built-in layout, or the file of your own.",
    "scale": "What the amounts are divided by, such as 100 for cents.",
}
CHOICES = {"decimal": DECIMALS, "dates": DATE_ORDERS, "delimiter": tuple(DELIMITERS)}
REPEATED = ("column", "ignore_column", "kind", "status")
KINDS = ("stake", "win", "rollback", "other", "round")
STATUSES = ("ok", "failed")
_OF_STATEMENTS = ("kind", "status", "layout", "scale")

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
    kind: Sequence[str] = ()
    status: Sequence[str] = ()
    # A built-in layout's name, or the text of a user's own.
    layout: str | None = None
    scale: int | None = None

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
        pairs_given("kind", self.kind, KINDS)
        pairs_given("status", self.status, STATUSES)
        if self.layout is not None:
            layout_given(self.layout)
        if self.scale is not None:
            check_scale(self.scale)
        if self.encoding is not None:
            try:
                io.TextIOWrapper(io.BytesIO(), self.encoding).read()
            except (LookupError, ValueError):
                cause = Message("{text} is no encoding of text.", text=quoted(self.encoding))
                raise FileError(cause, field="encoding") from None


def reading_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """Gives a click command the options of any file, which it receives as `options`."""
    return _with_options(
        command, [f.name for f in fields(ReadOptions) if f.name not in _OF_STATEMENTS]
    )


def statement_options(command: Callable[..., Result]) -> Callable[..., Result]:
    """The same, with those that only a statement has."""
    return _with_options(command, [field.name for field in fields(ReadOptions)])


def _named_or_read(layout: str) -> str:
    if layout.lower() in layout_names() or not Path(layout).is_file():
        return layout
    with Path(layout).open("rb") as file:
        return layout_text(file.read(LAYOUT_CHARACTERS + 1))


def _with_options(command: Callable[..., Result], names: list[str]) -> Callable[..., Result]:
    @wraps(command)
    def with_options(*arguments: Any, **given: Any) -> Result:
        try:
            if given.get("layout"):
                given["layout"] = _named_or_read(given["layout"])
            options = ReadOptions(**{name: given.pop(name) for name in names})
        except (FileError, OSError) as error:
            raise click.UsageError(str(error)) from None
        return command(*arguments, options=options, **given)

    decorated: Callable[..., Result] = with_options
    for name in reversed(names):
        decorated = click.option(
            f"--{name.replace('_', '-')}",
            type=click.Choice(CHOICES[name])
            if name in CHOICES
            else int
            if name == "scale"
            else str,
            multiple=name in REPEATED,
            help=HELP[name],
        )(decorated)
    return decorated
