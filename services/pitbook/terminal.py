"""What commands share: the open book, JSON output, files and progress."""

import shutil
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import click
import msgspec

from pitbook.downloads import Download
from pitbook.log.book import Book
from pitbook.log.opening import open_book
from pitbook.settings import Settings

_PLAIN_PROGRESS_SECONDS = 10
_BINARY = (".pdf", ".xlsx", ".zip")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for a program.")


@contextmanager
def opened_book(settings: Settings | None = None) -> Iterator[Book]:
    """The book, on the embedded Postgres unless a database is configured."""
    wire = click.get_current_context().find_root().obj
    with open_book(settings or Settings.load(), wire) as book:
        yield book


def pass_book(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def with_book(*args: Any, **options: Any) -> None:
        with opened_book() as book:
            command(book, *args, **options)

    return with_book


def print_json(value: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def format_of(output: Path | None, formats: Collection[str], otherwise: str = "json") -> str:
    """The one that the file's name ends in."""
    suffix = output.suffix[1:].lower() if output else ""
    return suffix if suffix in formats else otherwise


def save(made: Download, output: Path | None, said: str = "Wrote") -> None:
    """By default to standard output, unless that is a terminal and the file is no text."""
    if output is None and made.name.endswith(_BINARY) and sys.stdout.isatty():
        output = Path(made.name)
    with made.file, click.open_file(str(output or "-"), "wb") as out:
        shutil.copyfileobj(made.file, out)
    if output and output.name != "-":
        click.echo(f"{said} {output}.", err=True)


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount done. It speaks only on standard error."""
    if not sys.stderr.isatty():
        yield _PlainProgress(label, total).step
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


class _PlainProgress:
    """A line now and then, for a log file."""

    def __init__(self, label: str, total: int | None) -> None:
        self._label = label
        self._of_total = "" if total is None else f" of {total:,}"
        self._done = 0
        self._said_at = time.monotonic()

    def step(self, done: int) -> None:
        self._done += done
        if time.monotonic() - self._said_at >= _PLAIN_PROGRESS_SECONDS:
            self._said_at = time.monotonic()
            click.echo(f"{self._label}: {self._done:,}{self._of_total}", err=True)
