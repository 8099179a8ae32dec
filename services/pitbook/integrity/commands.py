"""The commands `verify`, `seal`, `key`, `resettle`, `backup` and `restore`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import click

from pitbook.errors import InvalidError
from pitbook.integrity import resettling, sealing, verifying
from pitbook.integrity.backup import back_up
from pitbook.integrity.backup_check import check_backup
from pitbook.integrity.file_check import check_file
from pitbook.integrity.keyring import Keyring, public_pem, read_public_keys
from pitbook.integrity.restore import inherit_keys, plan_restore, restore
from pitbook.integrity.signing import ProofError, PublicKey, fingerprint
from pitbook.integrity.stream_check import Divergence
from pitbook.log.book import Book
from pitbook.log.collector import collect_rarely
from pitbook.log.publishing import SHELL
from pitbook.log.reading import heads
from pitbook.settings import FILE_NAME, Settings
from pitbook.terminal import json_option, opened_book, pass_book, print_json, progress

FAILED_CHECK = 1
_SHOWN_LINES = 50
_MAX_KEY_BYTES = 1 << 20
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _read_keys(_ctx: object, _param: object, given: Sequence[str]) -> list[PublicKey]:
    keys = []
    for each in given:
        text, name = each, "The key"
        if "-----BEGIN" not in each:
            with Path(each).open("rb") as file:
                text, name = file.read(_MAX_KEY_BYTES).decode("latin-1").replace("\0", ""), each
        try:
            found = read_public_keys(text)
        except ValueError:
            found = []
        if not found:
            raise InvalidError(f"{name} holds no Ed25519 public key. Get one with: pitbook key")
        keys += found
    return keys


_keys_option = click.option(
    "--key",
    "keys",
    metavar="PEM",
    multiple=True,
    callback=_read_keys,
    help="A file of public keys to trust, as `pitbook key` prints them. May be repeated.",
)


@contextmanager
def _checking() -> Iterator[None]:
    try:
        yield
    except ProofError as error:
        _fail([str(error)])


def _fail(problems: Sequence[str]) -> NoReturn:
    _say(f"FAILED  {problem}" for problem in problems)
    raise click.exceptions.Exit(FAILED_CHECK)


def _say(lines: Iterable[str]) -> None:
    lines = list(lines)
    for line in lines[:_SHOWN_LINES]:
        # A tampered name must not be able to redraw the terminal.
        click.echo("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line))
    if len(lines) > _SHOWN_LINES:
        click.echo(f"… and {len(lines) - _SHOWN_LINES:,} more.")


@click.command()
@click.argument("file", required=False, type=_FILE)
@click.argument("more_keys", metavar="", nargs=-1, callback=_read_keys)
@_keys_option
@json_option
@_checking()
def verify(
    file: Path | None, more_keys: list[PublicKey], keys: list[PublicKey], as_json: bool
) -> None:
    """Check the book, or with no server a FILE: a pack, a report bundle or a backup."""
    if file is None:
        if keys:
            raise click.UsageError("--key goes with a FILE.")
        with opened_book() as book:
            _tell(_verified(book), as_json)
    elif not keys or as_json:
        raise click.UsageError("A FILE takes --key PEM, as `pitbook key` prints it, and no --json.")
    else:
        _say(check_file(file, keys + more_keys))


def _verified(book: Book) -> verifying.Verification:
    collect_rarely()
    with progress("Verifying", _events_in(book)) as step:
        return verifying.verify(book, step)


def _events_in(book: Book) -> int:
    with book.connection() as connection:
        return sum(heads(connection).values())


def _tell(found: verifying.Verification, as_json: bool) -> None:
    if as_json:
        divergences = [each._asdict() for each in found.divergences]
        print_json({"ok": found.is_sound, **vars(found), "divergences": divergences})
        raise click.exceptions.Exit(0 if found.is_sound else FAILED_CHECK)
    if found.problems:
        _fail([*found.problems, *map(_would_differ, found.divergences)])
    if found.divergences:
        _say(["The log is whole. To settle these rounds again: pitbook resettle --reason TEXT"])
        _fail(list(map(_would_differ, found.divergences)))
    click.echo(
        f"The book is whole. Events: {found.events:,}. Streams: {found.streams:,}. "
        f"Seals: {found.seals:,}. Blobs: {found.blobs:,}."
    )
    notes = {
        "Events not sealed yet": found.unsealed,
        "Events not projected yet": found.unprojected,
        "Seals of which this machine has no outside copy yet": found.seals - found.seals_outside,
    }
    _say(f"{note}: {number:,}." for note, number in notes.items() if number)


def _would_differ(each: Divergence) -> str:
    return (
        f"table:{each.table}: round {each.round} would now come out otherwise. "
        f"As settled: {each.stored} Now: {each.now}"
    )


@click.command()
@click.option("--reason", required=True, help="Why, for the audit log.")
@pass_book
@_checking()
def resettle(book: Book, reason: str) -> None:
    """Settle again the rounds that `verify` says would now come out otherwise."""
    if not (reason.strip() and reason.isprintable()):
        raise InvalidError("Give the reason as one line of text.")
    found = _verified(book)
    if found.problems:
        _fail(found.problems)
    resettling.resettle(book, SHELL, found.divergences, reason)
    _say(f"{each.table}, round {each.round}: {each.now}" for each in found.divergences)
    click.echo(f"Rounds settled again: {len(found.divergences):,}.")


@click.command()
@pass_book
@_checking()
def seal(book: Book) -> None:
    """Sign the log's heads now. The scheduler does so each minute."""
    sealed, moved, refused = sealing.seal(book)
    click.echo(f"Seal {sealed.number}, digest {sealed.digest}. Streams moved: {len(moved):,}.")
    if refused:
        _fail(list(refused.values()))


@click.group(invoke_without_command=True)
@click.option("--all", "is_all", is_flag=True, help="Print the retired keys too, oldest first.")
@click.pass_context
@_checking()
def key(ctx: click.Context, is_all: bool) -> None:
    """Print the public key, as PEM."""
    if ctx.invoked_subcommand is None:
        keyring = Keyring.open(Settings.load().key_file)
        click.echo("".join(map(public_pem, keyring.trusted[0 if is_all else -1 :])), nl=False)


@key.command()
@pass_book
@_checking()
def rotate(book: Book) -> None:
    """Hand over to a new key, and print it. Both keys sign the handover."""
    keyring = sealing.rotate_key(book, SHELL)
    click.echo(public_pem(keyring.public), nl=False)
    sealing.seal(book)


@key.command()
@click.argument("keys", metavar="PEM...", nargs=-1, required=True, callback=_read_keys)
@_checking()
def inherit(keys: list[PublicKey]) -> None:
    """After the key file was lost: accept the seals of its public keys, oldest first."""
    inherit_keys(Settings.load(), keys)
    click.echo(f"Seals by {', '.join(map(fingerprint, keys))} are accepted.")


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@pass_book
@_checking()
def backup(book: Book, file: Path) -> None:
    """Write the whole book to FILE, while it runs, and read it back."""
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise InvalidError(f"Cannot write {file}: give a plain file in a folder that exists.")
    with progress("Backing up", _events_in(book)) as step:
        manifest = back_up(book, file, step)
    with file.open("rb") as written:
        try:
            events = check_backup(written, [manifest["key"]]).events
        except ProofError as error:
            _fail([str(error), f"{file} is written, but will not restore. Run: pitbook verify"])
    click.echo(f"Wrote {file}, signed by key {fingerprint(manifest['key'])}. Events: {events:,}.")


@click.command("restore")
@click.argument("file", type=_FILE)
@_keys_option
@click.option("--accept-loss", is_flag=True, help="Go behind the outside seals, and record that.")
@_checking()
def restore_backup(file: Path, keys: list[PublicKey], accept_loss: bool) -> None:
    """Restore a backup into an empty book."""
    collect_rarely()
    settings = Settings.load()
    with file.open("rb") as backup_file:
        plan = plan_restore(settings, backup_file, keys)
        manifest = plan.backup.manifest
        calendar = {name: manifest["about"][name] for name in ("timezone", "day_starts")}
        settings = settings.but(**{k: v for k, v in calendar.items() if not settings.text(k)})
        with opened_book(settings) as book, progress("Restoring", plan.backup.events) as step:
            restore(book, SHELL, backup_file, plan, accept_loss=accept_loss, on_progress=step)
    settings.write_first_file()
    click.echo(f"Restored the book as of {manifest['made_at']}. Events: {plan.backup.events:,}.")
    if plan.losses:
        click.echo(
            f"Streams that lost sealed events, as the audit log records: {len(plan.losses):,}."
        )
    if plan.is_key_unknown:
        click.echo(f"Key {fingerprint(manifest['key'])} signed it. Check that this was your key.")
    for name, value in calendar.items():
        if settings.text(name) != value:
            click.echo(f'The book had {name} = "{value}". Set that in {settings.data / FILE_NAME}.')


COMMANDS = [verify, resettle, seal, key, backup, restore_backup]
