"""What these commands say, and how a failed check ends them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

import click

from pitbook.integrity.signing import ProofError
from pitbook.log.book import Book
from pitbook.log.reading import heads

FAILED_CHECK = 1
_SHOWN_LINES = 50


@contextmanager
def checking() -> Iterator[None]:
    try:
        yield
    except ProofError as error:
        fail([str(error)])


def fail(problems: Sequence[str]) -> NoReturn:
    say(f"FAILED  {problem}" for problem in problems)
    raise click.exceptions.Exit(FAILED_CHECK)


def say(lines: Iterable[str]) -> None:
    lines = list(lines)
    for line in lines[:_SHOWN_LINES]:
        # A tampered name must not be able to redraw the terminal.
        click.echo("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line))
    if len(lines) > _SHOWN_LINES:
        click.echo(f"… and {len(lines) - _SHOWN_LINES:,} more.")


def events_in(book: Book) -> int:
    with book.connection() as connection:
        return sum(heads(connection).values())
