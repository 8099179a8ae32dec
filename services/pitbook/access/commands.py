"""The command `user`."""

from collections.abc import Sequence

import click

from pitbook.access import service
from pitbook.access.credentials import Credentials
from pitbook.access.users import ROLES
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.terminal import json_option, pass_book, print_json

_roles = click.option(
    "--role",
    "roles",
    multiple=True,
    required=True,
    type=click.Choice(ROLES, case_sensitive=False),
    help="Repeat it for several.",
)
_tables = click.option(
    "--table", "tables", multiple=True, help="Bind a feed to this table, or to cage:NAME."
)


@click.group()
def user() -> None:
    """Add, list, disable and reset users."""


@user.command()
@click.argument("name")
@click.argument("more_roles", metavar="[ROLE]...", nargs=-1, type=click.Choice(ROLES))
@_roles
@_tables
@json_option
@pass_book
def add(
    book: Book,
    name: str,
    roles: Sequence[str],
    more_roles: Sequence[str],
    tables: Sequence[str],
    as_json: bool,
) -> None:
    """Add a user, and show their token and password once."""
    _show(name, service.add_user(book, SHELL, name, [*roles, *more_roles], tables), as_json)


@user.command("list")
@json_option
@pass_book
def list_users(book: Book, as_json: bool) -> None:
    """List users and their roles."""
    users = service.list_users(book)
    if as_json:
        print_json(
            [
                {"name": u.name, "roles": u.roles, "tables": u.tables, "disabled": u.is_disabled}
                for u in users
            ]
        )
        return
    for u in users:
        bound = f" (bound to {', '.join(u.tables)})" if u.tables else ""
        click.echo(f"{u.name:<24} {', '.join(u.roles)}{bound}{'  disabled' * u.is_disabled}")
    if not users:
        click.echo("There are no users. Add one: pitbook user add NAME --role ROLE")


@user.command()
@click.argument("name")
@json_option
@pass_book
def disable(book: Book, name: str, as_json: bool) -> None:
    """Shut a user out at once."""
    service.disable_user(book, SHELL, name)
    if as_json:
        print_json({"name": name, "disabled": True})
    else:
        click.echo(f"{name} is disabled.")


@user.command()
@click.argument("name")
@json_option
@pass_book
def reset(book: Book, name: str, as_json: bool) -> None:
    """Give a user a new token and password, and let them in again."""
    _show(name, service.reset_user(book, SHELL, name), as_json)


@user.command("roles")
@click.argument("name")
@_roles
@_tables
@pass_book
def change_roles(book: Book, name: str, roles: Sequence[str], tables: Sequence[str]) -> None:
    """Replace a user's roles."""
    service.change_roles(book, SHELL, name, roles, tables)
    click.echo(f"{name} is now: {', '.join(roles)}.")


def _show(name: str, credentials: Credentials, as_json: bool) -> None:
    if as_json:
        print_json({"name": name, **credentials._asdict()})
    else:
        click.echo(f"These are shown once, and cannot be looked up.\n  name      {name}")
        click.echo(f"  password  {credentials.password}\n  token     {credentials.token}")
