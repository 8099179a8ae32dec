"""`pitbook report`: issue a day's report and write it out."""

from datetime import date
from pathlib import Path

import click

from pitbook.calendars import hold_calendar
from pitbook.compliance import downloads, queries
from pitbook.compliance.downloads import MEDIA_TYPES, Form, RangeForm
from pitbook.compliance.inherited_settings import inherit_settings
from pitbook.compliance.issuing import issue_now
from pitbook.compliance.thresholds import Thresholds, given_thresholds, thresholds_on
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.terminal import format_of, opened_book, print_json, progress, save
from pitbook.web.fields import read_day
from pitbook.words import ENGLISH, LANGUAGES


@click.command()
@click.argument("day")
@click.option("--to", metavar="DAY", help="The last day of a range, which goes into one file.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(MEDIA_TYPES)),
    help="By default that of the output's name, or else json.",
)
@click.option(
    "--section", type=click.Choice(list(RangeForm.SHEETS)), help="For csv; totals by default."
)
@click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default=ENGLISH,
    help="Of a pdf, or of the Excel for a csv.",
)
@click.option("--version", type=click.IntRange(min=1), help="Write this version; issue nothing.")
@click.option("--versions", is_flag=True, help="List the versions as JSON; issue nothing.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
)
def report(
    day: str,
    to: str | None,
    format_name: str | None,
    section: str | None,
    lang: str,
    version: int | None,
    versions: bool,
    output: Path | None,
) -> None:
    """Write a gaming day's report, issuing it first if the day is new or has changed."""
    first, last = read_day(day), read_day(to or day)
    queries.check_range(first, last)
    if to and version:
        raise click.UsageError("A range has no --version: it holds the latest of each day.")
    format_name = format_name or format_of(output, MEDIA_TYPES, "csv" if section else "json")
    form = (RangeForm if to else Form)(format_name, section, lang)
    with opened_book() as book:
        if versions:
            _list_versions(book, first, last)
            return
        if version is None:
            _issue(book, queries.days_between(first, last))
        if to:
            made = downloads.download_range(book, SHELL, first, last, form)
        else:
            made = downloads.download(book, SHELL, first, form, version)
    save(made, output, f"Wrote version {made.version} to" if made.version else "Wrote to")


def _list_versions(book: Book, first: date, last: date) -> None:
    for standing in queries.standings(book, first, last):
        for version in standing.versions:
            print_json(queries.describe_version(standing, version))


def _issue(book: Book, days: list[date]) -> None:
    inherit_settings(book)
    hold_calendar(book, variables_only=True)
    with progress("Issuing", len(days)) as step:
        for day in days:
            issue_now(book, day, SHELL)
            step(1)
    with book.connection() as connection:
        own = thresholds_on(connection, days[-1], book.settings)
    if Thresholds.kept(own.as_settings() | given_thresholds(book.settings)) != own:
        advice = "The book's thresholds were used, not the settings'. See: pitbook thresholds -h"
        click.echo(advice, err=True)
