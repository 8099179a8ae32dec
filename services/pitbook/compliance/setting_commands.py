"""The commands `calendar` and `thresholds`, which show and change what the book keeps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

import click

from pitbook.calendars import in_words
from pitbook.compliance.changing_settings import change_calendar, change_thresholds
from pitbook.compliance.inherited_settings import fix_thresholds, inherit_settings
from pitbook.compliance.thresholds import Thresholds, given_thresholds
from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.kept_settings import (
    Period,
    Subject,
    always,
    given_calendar,
    read_periods,
    values_of,
)
from pitbook.log.publishing import SHELL
from pitbook.settings import PREFIX, Settings
from pitbook.terminal import json_option, pass_book, print_json
from pitbook.web.fields import read_day

_from_option = click.option("--from", "first", metavar="DAY", help="The first day of the change.")


@click.command()
@_from_option
@click.option("--timezone", metavar="ZONE", help="Such as Europe/Paris.")
@click.option("--day-starts", metavar="HH:MM", help="On that zone's wall clock.")
@json_option
@pass_book
def calendar(book: Book, first: str | None, as_json: bool, **options: str | None) -> None:
    """Show the time zone and the start of the gaming day, or change them from a future day on.

    With --from and no other option, it takes those of the settings.
    """
    given = given_calendar(_asked(book, first, options))
    inherit_settings(book)
    if first:
        day = read_day(first)
        change_calendar(book, SHELL, day, given)
        eve = day - timedelta(days=1)
        hours = (book.calendar.end_of(eve) - book.calendar.start_of(eve)) / timedelta(hours=1)
        click.echo(f"The gaming day {eve} lasts {hours:g} hours.", err=True)
    periods = _kept(book, "calendar") or always(values_of(book.calendar))
    _show(periods, as_json, lambda values: f"the day starts at {in_words(values)}")


@click.command()
@_from_option
@click.option("--large-cash", metavar="AMOUNT", help="Cash above this is large.")
@click.option("--large-cash-inclusive", metavar="true|false", help="Exactly that amount is too.")
@click.option("--large-cash-tenders", metavar="LIST", help="Such as cash,cheque, or all.")
@click.option("--large-win", metavar="AMOUNT", help="A win from this up is large.")
@click.option("--restate", is_flag=True, help="Issue anew the ended days that it reaches.")
@json_option
@pass_book
def thresholds(
    book: Book, first: str | None, restate: bool, as_json: bool, **options: str | None
) -> None:
    """Show the thresholds of the daily report, or change them from a day on.

    With --from and no other option, it takes those of the settings.
    """
    given = given_thresholds(_asked(book, first, options))
    inherit_settings(book)
    if first:
        fix_thresholds(book)
        if days := change_thresholds(book, SHELL, read_day(first), given, restate=restate):
            click.echo(f"Reports that the workers will issue again: {len(days):,}.", err=True)
    periods = _kept(book, "thresholds") or always(Thresholds.of(book.settings).as_settings())
    _show(periods, as_json, lambda values: ", ".join(map(" = ".join, sorted(values.items()))))


def _asked(book: Book, first: str | None, options: Mapping[str, str | None]) -> Settings:
    given = {name: value for name, value in options.items() if value is not None}
    if given and not first:
        raise click.UsageError("A change needs --from DAY.")
    for name, value in given.items():
        alone = replace(book.settings, values={name: value})
        try:
            given_calendar(alone), given_thresholds(alone)
        except InvalidError as error:
            option = f"--{name.replace('_', '-')}"
            raise InvalidError(error.detail.replace(PREFIX + name.upper(), option)) from None
    return replace(book.settings, values=given) if given else book.settings


def _kept(book: Book, subject: Subject) -> list[Period]:
    with book.connection() as connection:
        return read_periods(connection, subject)


def _show(periods: Sequence[Period], as_json: bool, say: Callable[[dict[str, str]], str]) -> None:
    if as_json:
        print_json([{"from": None if day == date.min else day, **each} for day, each in periods])
        return
    for day, values in periods:
        click.echo(f"From {'the beginning' if day == date.min else day}: {say(values)}.")
