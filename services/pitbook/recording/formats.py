"""What `audit` and `import` are given: files of events, or histories of whole rounds."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from pitbook.files.errors import FileError
from pitbook.files.json_values import json_objects
from pitbook.files.options import ReadOptions
from pitbook.files.reading import Reading
from pitbook.files.source import opened
from pitbook.log.book import Book
from pitbook.log.garbage import collect_rarely
from pitbook.recording.checking import FileCheck, name_of_file
from pitbook.recording.whole_rounds import Intake
from pitbook.terminal import progress
from pitbook_domain.admission.typed_rules import read_choice
from pitbook_domain.errors import quoted
from pitbook_domain.whole_rounds.rebuilding import FORMATS, LISTS, LeftOut

EVENTS = "events"
_TABLES_NAMED = 10

Command = TypeVar("Command", bound=Callable[..., Any])


def format_options(command: Command) -> Command:
    rules = click.option(
        "--rules",
        metavar="RULES",
        help="For whole rounds at a table that the book lacks: a preset, a JSON object of rules, "
        "or a .json file that holds one. By default `classic`, or `live` for Evolution.",
    )
    format = click.option(
        "--format",
        type=click.Choice([EVENTS, *FORMATS], case_sensitive=False),
        default=EVENTS,
        help="What the files hold: events, rounds' final hands, or Evolution's round history.",
    )
    return format(rules(command))


class Inputs:
    """Checks a command's files, and keeps count of the rounds that it did not take."""

    def __init__(self, format: str, rules: str | None, book: Book | None = None) -> None:
        if format == EVENTS and rules is not None:
            raise click.UsageError(
                "--rules goes with --format rounds or evolution. Events give their table's rules."
            )
        self._has_rules = rules is not None
        chosen = None if rules is None else read_choice(_text_of(rules))
        self._intake = None if format == EVENTS else Intake(book, format, chosen)

    @property
    def left_out(self) -> int:
        return self._intake.left_out if self._intake else 0

    def check(self, check: FileCheck, files: Sequence[Path], options: ReadOptions) -> None:
        collect_rarely()
        for path in files:
            with progress("Checking events") as step:
                if self._intake is not None:
                    events = self._intake.events(_rows(path, options), partial(_name, path))
                    check.check_rows(path, events, step, self._intake.rebuilder.in_its_terms)
                    continue
                reading = check.check(path, options, step)
            if reading.format != "json":
                click.echo(f"{path}: {reading.in_words()}", err=True)
        if self._intake and self._has_rules and (tables := self._intake.rebuilder.tables_in_book):
            named = ", ".join(map(quoted, tables[:_TABLES_NAMED]))
            more = " and more" if len(tables) > _TABLES_NAMED else ""
            click.echo(
                f"--rules does not change tables that the book has: {named}{more}.", err=True
            )

    def counts(self) -> dict[str, int]:
        """Of whole rounds. Files of events have none."""
        if self._intake is None:
            return {}
        passed_over = self._intake.rebuilder.passed_over.total()
        return {
            "rounds": self._intake.rounds,
            "left_out": self.left_out,
            "passed_over": passed_over,
        }

    def not_taken(self) -> Iterator[str]:
        if count := self.left_out:
            rounds = "1 round was" if count == 1 else f"{count:,} rounds were"
            yield f"{rounds} left out, and not checked."
        if self._intake and (count := (passed := self._intake.rebuilder.passed_over).total()):
            each = ", ".join(f"{number:,} {what}" for what, number in passed.most_common())
            games = "1 game was" if count == 1 else f"{count:,} games were"
            yield f"{games} passed over: {each}."


def _text_of(rules: str) -> str:
    is_file = rules.lower().endswith(".json")
    return Path(rules).read_text(encoding="utf-8-sig", errors="replace") if is_file else rules


def _rows(path: Path, options: ReadOptions) -> Iterator[tuple[int, object]]:
    with opened(path, options, Reading()) as source:
        if source.reading.format == "json":
            yield from json_objects(source, LISTS)
        elif source.path.stat().st_size:
            raise FileError("It is not JSON. Whole rounds are JSON Lines or a JSON array.")


def _name(path: Path, left_out: LeftOut) -> None:
    click.echo(f"{name_of_file(path)}, {left_out}", err=True)
