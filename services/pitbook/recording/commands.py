"""The commands `audit` and `import`."""

from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console

from pitbook.calendars import hold_calendar
from pitbook.files.options import ReadOptions, reading_options
from pitbook.log.book import Book
from pitbook.log.checkpoints import advance, backlog
from pitbook.log.garbage import collect_rarely
from pitbook.recording.audit_report import AuditSummary, round_lines
from pitbook.recording.auditing import judge_scratch
from pitbook.recording.checking import FileCheck
from pitbook.recording.importing import record_scratch
from pitbook.recording.scratch import open_scratch
from pitbook.settings import Settings
from pitbook.terminal import json_option, pass_book, print_json, progress
from pitbook.views.rounds import describe_reckoning

_files = click.argument(
    "files", metavar="FILE...", nargs=-1, required=True, type=click.Path(path_type=Path)
)


@click.command("audit")
@_files
@json_option
@reading_options
def audit(files: Sequence[Path], as_json: bool, options: ReadOptions) -> None:
    """Judge files of events, with no server.

    A FILE is JSON Lines, a JSON array, CSV or XLSX, or - for standard input.
    Exits 1 if a round has findings.
    """
    summary, out = AuditSummary(), Console(highlight=False, soft_wrap=True)
    with open_scratch() as scratch:
        _check(FileCheck(scratch, Settings.load().calendar), files, options)
        for reckoning in judge_scratch(scratch):
            summary.add(reckoning)
            if as_json:
                print_json(describe_reckoning(reckoning))
            elif reckoning.findings:
                out.print(*round_lines(reckoning), sep="\n")
    if not as_json:
        out.print(*summary.lines(), sep="\n")
    raise click.exceptions.Exit(1 if summary.faulty else 0)


@click.command("import")
@_files
@json_option
@click.option("--no-settle", is_flag=True, help="Only record, and leave settling to the workers.")
@reading_options
@pass_book
def import_files(
    book: Book, files: Sequence[Path], as_json: bool, no_settle: bool, options: ReadOptions
) -> None:
    """Record files of events, of any size.

    Every row is checked before any is stored. Running it again, or after a crash, adds only what
    is missing.
    """
    hold_calendar(book, variables_only=True)
    with open_scratch() as scratch:
        check = FileCheck(scratch, book.calendar, book)
        _check(check, files, options)
        recorded, duplicates = 0, check.duplicates
        with progress("Recording events", scratch.size) as step:
            for batch in record_scratch(book, scratch):
                recorded, duplicates = recorded + batch.recorded, duplicates + batch.duplicates
                step(batch.recorded + batch.duplicates)
    if not no_settle:
        _settle(book)
    if as_json:
        print_json({"recorded": recorded, "duplicates": duplicates})
    else:
        click.echo(f"Recorded {recorded:,} events; {duplicates:,} were duplicates.")


def _check(check: FileCheck, files: Sequence[Path], options: ReadOptions) -> None:
    collect_rarely()
    for path in files:
        with progress("Checking rows") as step:
            reading = check.check(path, options, step)
        if reading.format != "json":
            click.echo(f"{path}: {reading.in_words()}", err=True)


def _settle(book: Book) -> None:
    """No more than is waiting now, so that it ends even while tables are sending."""
    left = backlog(book).events
    with progress("Settling events", left) as step:
        while left > 0 and (done := advance(book)):
            left -= done
            step(done)
