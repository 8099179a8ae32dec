"""The commands `up` and `status`."""

import click

from pitbook.integrity.keys import why_nothing_is_signed
from pitbook.log.checkpoints import backlog
from pitbook.running.launches import current_launch
from pitbook.running.status import Status
from pitbook.settings import Settings
from pitbook.terminal import json_option, opened_book, print_json


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), help="0 is any free one.  [default: 8000]")
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
def up(port: int | None, host: str | None) -> None:
    """Run the whole service on this machine until Ctrl-C.

    That is Postgres, Redis, the API, the workers and the scheduler; any that dies is restarted.
    PITBOOK_DATABASE_URL and PITBOOK_REDIS_URL replace the embedded servers.
    """
    from pitbook.running.service import run_book

    settings = Settings.load()

    def announce(url: str) -> None:
        click.echo(f"Pitbook is running at {url} with its data in {settings.data}")
        click.echo("Add a user with: pitbook user add NAME --role ROLE. Stop with Ctrl-C.")

    run_book(settings, port, announce, host)


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show the address, the processes and the backlog."""
    settings = Settings.load()
    if launch := current_launch(settings.data):
        settings = settings.but(database_url=launch.database_url)
    with opened_book(settings) as book:
        behind, key_problem = backlog(book), why_nothing_is_signed(book)
    # Opening the book takes a while, and an `up` that was started with us may be there by now.
    launch = launch or current_launch(settings.data)
    url, redis_url = (launch.url, launch.redis_url) if launch else (None, settings.redis_url)
    database_url = book.settings.database_url
    found = Status(settings.data, url, database_url, redis_url or None, behind, key_problem)
    if as_json:
        print_json(found.as_json())
    else:
        click.echo("\n".join(found.in_words()))
