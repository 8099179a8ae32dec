"""The command `user`."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date

import click

from pitbook.access import linked_users, second_factor, service
from pitbook.access.answers import describe_user
from pitbook.access.credentials import Credentials
from pitbook.access.provider import provider_of
from pitbook.access.users import ROLES, User
from pitbook.errors import InvalidError
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.terminal import json_option, pass_book, print_json
from pitbook_domain.admission.values import FIRST_DAY, LAST_DAY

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


def _last_day(_context: click.Context, _option: click.Parameter, text: str | None) -> date | None:
    if text is None or text.lower() == "never":
        return None
    with suppress(ValueError):
        if FIRST_DAY <= (day := date.fromisoformat(text)) < LAST_DAY:
            return day
    raise click.BadParameter("Give a date, as in 2026-03-14, or never.")


@click.group()
def user() -> None:
    """Add users, and change or end their access."""


@user.command()
@click.argument("name")
@click.argument("more_roles", metavar="[ROLE]...", nargs=-1, type=click.Choice(ROLES))
@_roles
@_tables
@click.option("--expires", metavar="DAY", callback=_last_day, help="Their last day of access.")
@json_option
@pass_book
def add(
    book: Book,
    name: str,
    roles: Sequence[str],
    more_roles: Sequence[str],
    tables: Sequence[str],
    expires: date | None,
    as_json: bool,
) -> None:
    """Add a user, and show their token and password once."""
    credentials = service.add_user(
        book, SHELL, name, [*roles, *more_roles], tables, expires=expires
    )
    _show(service.get_user(book, name), credentials, as_json)


@user.command("list")
@json_option
@pass_book
def list_users(book: Book, as_json: bool) -> None:
    """List users and their roles."""
    users = service.list_users(book)
    if as_json:
        print_json([describe_user(one) for one in users])
        return
    for u in users:
        bound = f" (bound to {', '.join(u.tables)})" if u.tables else ""
        click.echo(f"{u.name:<24} {', '.join(u.roles)}{bound}{_standing(u)}")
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
def enable(book: Book, name: str, as_json: bool) -> None:
    """Let a disabled user back in, with the token and password that they had."""
    service.enable_user(book, SHELL, name)
    if as_json:
        print_json({"name": name, "disabled": False})
    else:
        click.echo(f"{name} is enabled.")
    _warn_if_expired(service.get_user(book, name))


@user.command("expires")
@click.argument("name")
@click.argument("day", callback=_last_day)
@pass_book
def change_expiry(book: Book, name: str, day: date | None) -> None:
    """Set a user's last day of access, or never."""
    service.change_expiry(book, SHELL, name, day)
    click.echo(f"The last day of {name} is {day}." if day else f"{name} has no last day.")


@user.command("reset-second-factor")
@click.argument("name")
@pass_book
def reset_second_factor(book: Book, name: str) -> None:
    """Forget a user's authenticator app and recovery codes."""
    second_factor.reset(book, SHELL, name)
    click.echo(f"{name} has no second factor.")


@user.command()
@click.argument("name")
@click.argument("subject")
@pass_book
def link(book: Book, name: str, subject: str) -> None:
    """Have a user sign in through the identity provider, which knows them as SUBJECT."""
    provider = provider_of(book.settings)
    if provider is None:
        raise InvalidError("There is no identity provider. Set PITBOOK_OIDC_ISSUER.")
    linked_users.link(book, SHELL, name, provider, subject)
    click.echo(f"{name} signs in through {provider.issuer}, and has no password or token.")


@user.command()
@click.argument("name")
@json_option
@pass_book
def reset(book: Book, name: str, as_json: bool) -> None:
    """Give a user a new token and password, and let them in again."""
    credentials = service.reset_user(book, SHELL, name)
    _show(service.get_user(book, name), credentials, as_json)


@user.command("roles")
@click.argument("name")
@_roles
@_tables
@pass_book
def change_roles(book: Book, name: str, roles: Sequence[str], tables: Sequence[str]) -> None:
    """Replace a user's roles."""
    service.change_roles(book, SHELL, name, roles, tables)
    click.echo(f"{name} is now: {', '.join(roles)}.")


def _standing(one: User) -> str:
    notes = {
        "disabled": one.is_disabled,
        f"{'expired after' if one.is_expired else 'until'} {one.last_day}": one.last_day,
        "second factor": one.has_second_factor,
        "single sign-on": one.subject,
    }
    return "".join(f"  {note}" for note, holds in notes.items() if holds)


def _warn_if_expired(one: User) -> None:
    if one.is_expired:
        advice = f"Change it: pitbook user expires {one.name} DAY"
        click.echo(f"Their last day, {one.last_day}, has passed. {advice}", err=True)


def _show(one: User, credentials: Credentials, as_json: bool) -> None:
    name = one.name
    _warn_if_expired(one)
    if as_json:
        print_json({"name": name, **credentials._asdict()})
    else:
        click.echo(f"These are shown once, and cannot be looked up.\n  name      {name}")
        click.echo(f"  password  {credentials.password}\n  token     {credentials.token}")
