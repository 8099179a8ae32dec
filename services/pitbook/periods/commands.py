"""`pitbook period`, `pitbook journal` and `pitbook accounts`."""

import sys
import tomllib
from collections.abc import Callable, Collection
from pathlib import Path
from typing import IO

import click

from pitbook.access.service import user_of_token
from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.errors import InvalidError, UnauthenticatedError
from pitbook.ledger.of_period import Dating
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.publishing import SHELL
from pitbook.periods import account_map, downloads, queries, service
from pitbook.periods import journal as journals
from pitbook.periods.sections import SHEETS
from pitbook.periods.state import Period
from pitbook.terminal import format_of, json_option, pass_book, print_json, save
from pitbook.web.fields import read_day
from pitbook.words import ENGLISH, LANGUAGES
from pitbook_domain.months import read_month

Command = Callable[..., None]
_month = click.argument("month")
_token = click.option(
    "--token", prompt="Your token", hide_input=True, help="Says who you are; asked for if left out."
)
_lang = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default=ENGLISH,
    help="Of a pdf, or of the Excel for a csv.",
)
_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
)


def _format_among(formats: Collection[str]) -> Callable[[Command], Command]:
    about = "By default that of the output's name, or else json."
    return click.option("--format", "format_name", type=click.Choice(list(formats)), help=about)


@click.group()
def period() -> None:
    """See, close or reopen a month, written as 2026-03."""


@period.command()
@_month
@json_option
@pass_book
def show(book: Book, month: str, as_json: bool) -> None:
    """Say where a month stands. Exit status 1 if anything keeps it from being closed."""
    wait_for(book)
    reading = queries.read(book, read_month(month))
    if as_json:
        print_json(queries.describe(reading))
    else:
        click.echo(f"{_standing(reading.period)} {reading.draft.summary.head['summary']}")
        if reading.is_stale:
            click.echo("Its figures have changed since then, so it must be proposed again.")
        for blocker in reading.draft.blockers:
            click.echo(f"- {blocker.message}")
    sys.exit(1 if reading.draft.blockers else 0)


@period.command()
@_month
@_format_among(MEDIA_TYPES)
@click.option("--section", type=click.Choice(list(SHEETS)), help="For csv; totals by default.")
@_lang
@click.option("--closing", type=click.IntRange(min=1), help="An earlier one, if it was reopened.")
@_output
@pass_book
def report(
    book: Book,
    month: str,
    format_name: str | None,
    section: str | None,
    lang: str,
    closing: int | None,
    output: Path | None,
) -> None:
    """Write a month's report. Until the month is closed it is provisional."""
    format_name = format_name or format_of(output, MEDIA_TYPES, "csv" if section else "json")
    wait_for(book)
    form = downloads.MonthForm(format_name, section, lang)
    save(downloads.download(book, SHELL, read_month(month), form, closing), output)


@period.command()
@_month
@_token
@pass_book
def close(book: Book, month: str, token: str) -> None:
    """Propose to close a month. Another person then approves."""
    by = _user(book, token, service.PROPOSERS)
    wait_for(book)
    click.echo(_standing(service.propose_closing(book, by, read_month(month)).period))


@period.command()
@_month
@click.option("--reason", required=True, help="Why the closing was wrong.")
@_token
@pass_book
def reopen(book: Book, month: str, reason: str, token: str) -> None:
    """Propose to reopen a month. Another person then approves, with --reopening."""
    by = _user(book, token, service.PROPOSERS)
    click.echo(_standing(service.propose_reopening(book, by, read_month(month), reason)))


@period.command()
@_month
@click.option("--reopening", is_flag=True, help="Approve its reopening, not its closing.")
@_token
@pass_book
def approve(book: Book, month: str, reopening: bool, token: str) -> None:
    """Approve what another person has proposed."""
    by = _user(book, token, service.APPROVERS)
    if reopening:
        click.echo(_standing(service.approve_reopening(book, by, read_month(month))))
    else:
        wait_for(book)
        click.echo(_standing(service.approve_closing(book, by, read_month(month)).period))


@period.command()
@_month
@_token
@pass_book
def reject(book: Book, month: str, token: str) -> None:
    """Reject or withdraw the proposal that waits."""
    by = _user(book, token, service.APPROVERS)
    click.echo(_standing(service.reject(book, by, read_month(month))))


@click.command()
@click.argument("first", metavar="DAY")
@click.option("--to", metavar="DAY", help="The last day of a range.")
@_format_among(journals.MEDIA_TYPES)
@click.option(
    "--by",
    type=click.Choice(journals.DATINGS),
    default="day",
    show_default=True,
    help="Date entries by the day that the money belongs to, or that it moved on.",
)
@_lang
@_output
@pass_book
def journal(
    book: Book,
    first: str,
    to: str | None,
    format_name: str | None,
    by: Dating,
    lang: str,
    output: Path | None,
) -> None:
    """Write balanced entries for each day, under the casino's own account names."""
    format_name = format_name or format_of(output, journals.MEDIA_TYPES)
    days = read_day(first), read_day(to or first)
    wait_for(book)
    save(journals.download(book, SHELL, *days, format_name, by, lang), output)


@click.command()
@click.argument("file", type=click.File("rb"), required=False)
@pass_book
def accounts(book: Book, file: IO[bytes] | None) -> None:
    """Print the casino's own account names as TOML or, given such a file, replace them."""
    if file is not None:
        account_map.set_map(book, SHELL, _read_names(file))
    with book.connection() as connection:
        names = account_map.read_map(connection)
    for account in dict.fromkeys([*account_map.usual_keys(), *names]):
        key, name = (_quoted(text) for text in (account, names.get(account, "")))
        click.echo(f"{key} = {name}" if account in names else f"# {key} = {name}")


def _read_names(file: IO[bytes]) -> dict[str, str]:
    try:
        names = tomllib.loads(file.read().decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InvalidError(f"{file.name} is not TOML in UTF-8: {error}.") from None
    for account, name in names.items():
        if not isinstance(name, str):
            raise InvalidError(f"{file.name}, {account}: put the name between double quotes.")
    return names


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _user(book: Book, token: str, roles: Collection[str]) -> str:
    """Whoever has the shell is nobody in particular, and two people must be told apart."""
    if (user := user_of_token(book, token.strip())) is None:
        raise UnauthenticatedError("The token is wrong, or its user is disabled.")
    user.require(*roles)
    return user.name


def _standing(found: Period) -> str:
    said = f"{found.month} is open."
    if closing := found.closing:
        people = f"proposed by {closing.event.proposed_by} and approved by {closing.approved_by}"
        said = f"{found.month} is closed, as {people}."
    if proposal := found.proposal:
        said += f" {proposal.by} has proposed to {'reopen' if found.closing else 'close'} it."
    return said
