"""The commands `seal` and `key`."""

import click

from pitbook.integrity import sealing
from pitbook.integrity.commands.options import read_keys
from pitbook.integrity.commands.output import checking, fail
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.restore import inherit_keys
from pitbook.integrity.signing import PublicKey, fingerprint
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.settings import Settings
from pitbook.terminal import pass_book


@click.command()
@pass_book
@checking()
def seal(book: Book) -> None:
    """Sign the log's heads now. The scheduler does so each minute."""
    sealed, moved, refused = sealing.seal(book)
    click.echo(f"Seal {sealed.number}, digest {sealed.digest}. Streams moved: {len(moved):,}.")
    if refused:
        fail(list(refused.values()))


@click.group(invoke_without_command=True)
@click.option("--all", "is_all", is_flag=True, help="Print the retired keys too, oldest first.")
@click.pass_context
@checking()
def key(ctx: click.Context, is_all: bool) -> None:
    """Print the public key, as PEM."""
    if ctx.invoked_subcommand is None:
        keyring = Keyring.open(Settings.load().key_file)
        click.echo("".join(map(public_pem, keyring.trusted[0 if is_all else -1 :])), nl=False)


@key.command()
@pass_book
@checking()
def rotate(book: Book) -> None:
    """Hand over to a new key, and print it. Both keys sign the handover."""
    keyring = sealing.rotate_key(book, SHELL)
    click.echo(public_pem(keyring.public), nl=False)
    sealing.seal(book)


@key.command()
@click.argument("keys", metavar="PEM...", nargs=-1, required=True, callback=read_keys)
@checking()
def inherit(keys: list[PublicKey]) -> None:
    """After the key file was lost: accept the seals of its public keys, oldest first."""
    inherit_keys(Settings.load(), keys)
    click.echo(f"Seals by {', '.join(map(fingerprint, keys))} are accepted.")
