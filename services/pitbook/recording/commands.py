"""The commands `audit` and `import`."""

from collections.abc import Sequence
from pathlib import Path

import click
from rich.console import Console

from pitbook.calendars import hold_calendar
from pitbook.files.options import ReadOptions, reading_options
from pitbook.log.book import Book
from pitbook.log.checkpoints import advance, backlog
from pitbook.recording.audit_report import AuditSummary, round_lines
from pitbook.recording.auditing import judge_scratch
from pitbook.recording.checking import FileCheck
from pitbook.recording.formats import Inputs, format_options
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
@format_options
@json_option
@reading_options
def audit(
    files: Sequence[Path], format: str, rules: str | None, as_json: bool, options: ReadOptions
) -> None:
    """Judge files of events or of whole rounds, with no server.

    A FILE is JSON Lines or a JSON array, or - for standard input. Events may be CSV or XLSX too.
    Exits 1 if a round has findings, or was left out.
    """
    inputs = Inputs(format, rules)
    summary, out = AuditSummary(), Console(highlight=False, soft_wrap=True)
    with open_scratch() as scratch:
        inputs.check(FileCheck(scratch, Settings.load().calendar), files, options)
        for reckoning in judge_scratch(scratch):
            summary.add(reckoning)
            if as_json:
                print_json(describe_reckoning(reckoning))
            elif reckoning.findings:
                out.print(*round_lines(reckoning), sep="\n")
    if not as_json:
        out.print(*summary.lines(), sep="\n")
    for line in inputs.not_taken():
        click.echo(line, err=as_json)
    raise click.exceptions.Exit(1 if summary.faulty or inputs.left_out else 0)


@click.command("import")
@_files
@format_options
@json_option
@click.option("--no-settle", is_flag=True, help="Only record, and leave settling to the workers.")
@reading_options
@pass_book
def import_files(
    book: Book,
    files: Sequence[Path],
    format: str,
    rules: str | None,
    as_json: bool,
    no_settle: bool,
    options: ReadOptions,
) -> None:
    """Record files of events or of whole rounds, of any size.

    Every row is checked before any is stored. Running it again, or after a crash, adds only what
    is missing. Exits 1 if a round was left out.
    """
    hold_calendar(book, variables_only=True)
    inputs = Inputs(format, rules, book)
    with open_scratch() as scratch:
        check = FileCheck(scratch, book.calendar, book)
        inputs.check(check, files, options)
        recorded, duplicates = 0, check.duplicates
        with progress("Recording events", scratch.size) as step:
            for batch in record_scratch(book, scratch):
                recorded, duplicates = recorded + batch.recorded, duplicates + batch.duplicates
                step(batch.recorded + batch.duplicates)
    if not no_settle:
        _settle(book)
    if as_json:
        print_json({"recorded": recorded, "duplicates": duplicates} | inputs.counts())
    else:
        click.echo(f"Recorded {recorded:,} events; {duplicates:,} were duplicates.")
    for line in inputs.not_taken():
        click.echo(line, err=as_json)
    raise click.exceptions.Exit(1 if inputs.left_out else 0)


def _settle(book: Book) -> None:
    """No more than is waiting now, so that it ends even while tables are sending."""
    left = backlog(book).events
    with progress("Settling events", left) as step:
        while left > 0 and (done := advance(book)):
            left -= done
            step(done)
