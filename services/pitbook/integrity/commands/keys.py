"""The commands `seal` and `key`."""

from collections.abc import Sequence

import click

from pitbook.integrity import sealing
from pitbook.integrity.commands.options import read_keys
from pitbook.integrity.commands.output import checking, fail
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import Keyring, public_pem
from pitbook.integrity.keys import keys_on_file, why_nothing_is_signed
from pitbook.integrity.restore import inherit_keys
from pitbook.integrity.seal import claim_of
from pitbook.integrity.signing import PublicKey, fingerprint
from pitbook.integrity.stray_seals import accept_strays, find_strays
from pitbook.log.book import Book
from pitbook.log.publishing import SHELL
from pitbook.settings import Settings
from pitbook.terminal import opened_book, pass_book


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
        keyring = keys_on_file(Settings.load())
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
    settings = Settings.load()
    if _came_later(settings, keys):
        with opened_book(settings) as book:
            _accept(book, keys)
        return
    inherit_keys(settings, keys)
    click.echo(f"Seals by {', '.join(map(fingerprint, keys))} are accepted.")


@key.command()
@click.argument("names", metavar="[NAME]...", nargs=-1)
@pass_book
@checking()
def accept(book: Book, names: Sequence[str]) -> None:
    """Vouch for the seals that another key made while the key file was away.

    Without a key's NAME it lists those seals, and accepts nothing.
    """
    if names:
        _accept(book, names)
    elif strays := find_strays(book):
        click.echo("If the key file was away at these times, run: pitbook key accept NAME")
        fail([stray.in_words() for stray in strays])
    else:
        click.echo("No seal is waiting to be accepted.")


def _accept(book: Book, names: Sequence[str]) -> None:
    for stray in accept_strays(book, SHELL, names):
        click.echo(f"Accepted. {stray.in_words()}")
    click.echo(f"Copy {book.settings.key_file} to each machine that has its own, and back up anew.")
    if not why_nothing_is_signed(book):
        sealing.seal(book)


def _came_later(settings: Settings, keys: Sequence[PublicKey]) -> bool:
    """The key file has the book's first key, so these others cannot be its forerunners."""
    first = next(map(claim_of, SealJournal(settings.seals_folder).bodies()), None)
    own = Keyring.read(settings.key_file).trusted if settings.key_file.exists() else ()
    return first is not None and first.key in own and not set(keys) & set(own)
