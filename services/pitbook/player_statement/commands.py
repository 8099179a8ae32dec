"""`pitbook player` and `pitbook cash-register`."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import click

from pitbook.compliance.downloads import MEDIA_TYPES
from pitbook.compliance.player_redaction import redact_player
from pitbook.days import Days
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.publishing import SHELL
from pitbook.player_statement.service import StatementForm, statement
from pitbook.players import queries, register, service
from pitbook.players.identities import Identity
from pitbook.terminal import format_of, pass_book, print_json, save
from pitbook.web.fields import read_day
from pitbook.words import ENGLISH, LANGUAGES

F = TypeVar("F", bound=Callable[..., None])

_player = click.argument("player_id", metavar="PLAYER")
_lang = click.option(
    "--lang",
    type=click.Choice(LANGUAGES),
    default=ENGLISH,
    help="Of a pdf, or of the Excel for a csv.",
)
_output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE"
)


def _days(command: F) -> F:
    first = click.option("--from", "first", metavar="DAY", help="The first gaming day.")
    return first(click.option("--to", "last", metavar="DAY", help="The last.")(command))


def _format(*names: str) -> Callable[[F], F]:
    about = "By default that of the output's name, or else json."
    return click.option("--format", "format_name", type=click.Choice(names), help=about)


@click.group()
def player() -> None:
    """A player's totals and statement, who they are, and merging their ids."""


@player.command()
@_player
@_days
@pass_book
def show(book: Book, player_id: str, first: str | None, last: str | None) -> None:
    """Print a player's totals, disputes and alerts as JSON."""
    print_json(queries.show(book, player_id, _settled_days(book, first, last)))


@player.command("statement")
@_player
@_days
@_format(*MEDIA_TYPES)
@click.option("--section", type=click.Choice(list(StatementForm.SHEETS)), help="For csv.")
@_lang
@_output
@pass_book
def write_statement(
    book: Book,
    player_id: str,
    first: str | None,
    last: str | None,
    format_name: str | None,
    section: str | None,
    lang: str,
    output: Path | None,
) -> None:
    """Write a player's signed statement."""
    form = StatementForm(format_name or format_of(output, MEDIA_TYPES), section, lang)
    made = statement(book, SHELL, player_id, _settled_days(book, first, last), form)
    save(made, output)


@player.command()
@_player
@click.option("--name", prompt=True, help="Asked for if left out.")
@click.option("--birth-date", type=click.DateTime(["%Y-%m-%d"]), metavar="DAY")
@click.option("--document", help="Its kind and number.")
@pass_book
def identify(
    book: Book, player_id: str, name: str, birth_date: datetime | None, document: str | None
) -> None:
    """Record who a player is, or correct it."""
    born = birth_date.date() if birth_date else None
    service.identify(book, SHELL, player_id, Identity(name, born, document))
    click.echo(f"Recorded who {player_id} is.")


@player.command()
@_player
@click.option("--into", required=True, metavar="PLAYER", help="The id that is kept.")
@pass_book
def merge(book: Book, player_id: str, into: str) -> None:
    """Count all that an id did with another."""
    wait_for(book)
    click.echo(f"One person: {', '.join(service.merge(book, SHELL, player_id, into)['ids'])}.")


@player.command()
@_player
@pass_book
def unmerge(book: Book, player_id: str) -> None:
    """Undo an id's merge."""
    service.unmerge(book, SHELL, player_id)
    click.echo(f"{player_id} stands alone again.")


@player.command()
@_player
@click.confirmation_option(prompt="This cannot be undone. Blank it?")
@pass_book
def redact(book: Book, player_id: str) -> None:
    """Blank who a player is, and the free text about them, for good."""
    wait_for(book)
    done = redact_player(book, SHELL, player_id)
    click.echo(f"Blanked: {len(done['redacted'])}. What stays:")
    for stays in done["stays"]:
        click.echo(f"- {stays['message']}")


@click.command()
@_days
@_format("json", *register.FILE_TYPES)
@_lang
@_output
@pass_book
def cash_register(
    book: Book,
    first: str | None,
    last: str | None,
    format_name: str | None,
    lang: str,
    output: Path | None,
) -> None:
    """Write every exchange at a table or a cage. As json, it has one a line."""
    days = _settled_days(book, first, last)
    chosen = format_name or format_of(output, register.FILE_TYPES)
    made = register.export(book, SHELL, days, chosen, lang)
    save(made, output)


def _settled_days(book: Book, first: str | None, last: str | None) -> Days:
    days = Days(read_day(first) if first else None, read_day(last) if last else None)
    wait_for(book)
    return days
