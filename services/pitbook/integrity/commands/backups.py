"""The commands `backup` and `restore`."""

from collections.abc import Sequence
from pathlib import Path

import click

from pitbook.errors import InvalidError
from pitbook.integrity.backup import back_up
from pitbook.integrity.backup_check import check_backup
from pitbook.integrity.commands.options import EXISTING_FILE, keys_option
from pitbook.integrity.commands.output import checking, events_in, fail
from pitbook.integrity.restore import plan_restore, restore
from pitbook.integrity.signing import ProofError, PublicKey, fingerprint
from pitbook.log.book import Book
from pitbook.log.garbage import collect_rarely
from pitbook.log.publishing import SHELL
from pitbook.settings import FILE_NAME, Settings
from pitbook.terminal import opened_book, pass_book, progress


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@pass_book
@checking()
def backup(book: Book, file: Path) -> None:
    """Write the whole book to FILE, while it runs, and read it back."""
    if not file.parent.is_dir() or (file.exists() and not file.is_file()):
        raise InvalidError(f"Cannot write {file}: give a plain file in a folder that exists.")
    with progress("Backing up", events_in(book)) as step:
        manifest = back_up(book, file, step)
    with file.open("rb") as written:
        try:
            events = check_backup(written, [manifest["key"]]).events
        except ProofError as error:
            fail([str(error), f"{file} is written, but will not restore. Run: pitbook verify"])
    click.echo(f"Wrote {file}, signed by key {fingerprint(manifest['key'])}. Events: {events:,}.")


@click.command("restore")
@click.argument("file", type=EXISTING_FILE)
@keys_option
@click.option("--accept-loss", is_flag=True, help="Go behind the outside seals, and record that.")
@click.option(
    "--accept-key",
    "stray_keys",
    metavar="NAME",
    multiple=True,
    help="Vouch for the seals that this key made while the key file was away.",
)
@checking()
def restore_backup(
    file: Path, keys: list[PublicKey], accept_loss: bool, stray_keys: Sequence[str]
) -> None:
    """Restore a backup into an empty book."""
    collect_rarely()
    settings = Settings.load()
    had_key = settings.key_file.exists()
    with file.open("rb") as backup_file:
        plan = plan_restore(settings, backup_file, keys, stray_keys)
        manifest = plan.backup.manifest
        calendar = {name: manifest["about"][name] for name in ("timezone", "day_starts")}
        settings = settings.but(**{k: v for k, v in calendar.items() if not settings.text(k)})
        with opened_book(settings) as book, progress("Restoring", plan.backup.events) as step:
            restore(book, SHELL, backup_file, plan, accept_loss=accept_loss, on_progress=step)
            settings.write_first_file(book.calendar)
    click.echo(f"Restored the book as of {manifest['made_at']}. Events: {plan.backup.events:,}.")
    if plan.losses:
        click.echo(
            f"Streams that lost sealed events, as the audit log records: {len(plan.losses):,}."
        )
    if not had_key:
        click.echo(f"{settings.key_file} was missing, so the book goes on with a new key.")
    if plan.is_key_unknown:
        click.echo(f"Key {fingerprint(manifest['key'])} signed it. Check that this was your key.")
    for name, value in calendar.items():
        if settings.text(name) != value:
            click.echo(f'The book had {name} = "{value}". Set that in {settings.data / FILE_NAME}.')
