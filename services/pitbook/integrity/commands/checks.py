"""The commands `verify` and `resettle`."""

from pathlib import Path

import click

from pitbook.errors import InvalidError
from pitbook.integrity import resettling, verifying
from pitbook.integrity.commands.options import EXISTING_FILE, keys_option, read_keys
from pitbook.integrity.commands.output import FAILED_CHECK, checking, events_in, fail, say
from pitbook.integrity.file_check import check_file
from pitbook.integrity.signing import PublicKey
from pitbook.integrity.stream_check import Divergence
from pitbook.log.book import Book
from pitbook.log.garbage import collect_rarely
from pitbook.log.publishing import SHELL
from pitbook.terminal import json_option, opened_book, pass_book, print_json, progress


@click.command()
@click.argument("file", required=False, type=EXISTING_FILE)
@click.argument("more_keys", metavar="", nargs=-1, callback=read_keys)
@keys_option
@json_option
@checking()
def verify(
    file: Path | None, more_keys: list[PublicKey], keys: list[PublicKey], as_json: bool
) -> None:
    """Check the book, or with no server a FILE: a pack, a report bundle or a backup."""
    if file is None:
        if keys:
            raise click.UsageError("--key goes with a FILE.")
        with opened_book() as book:
            _print_result(_verified(book), as_json)
    elif not keys or as_json:
        raise click.UsageError("A FILE takes --key PEM, as `pitbook key` prints it, and no --json.")
    else:
        say(check_file(file, keys + more_keys))


def _verified(book: Book) -> verifying.Verification:
    collect_rarely()
    with progress("Verifying", events_in(book)) as step:
        return verifying.verify(book, step)


def _print_result(found: verifying.Verification, as_json: bool) -> None:
    if as_json:
        divergences = [each._asdict() for each in found.divergences]
        print_json({"ok": found.is_sound, **vars(found), "divergences": divergences})
        raise click.exceptions.Exit(0 if found.is_sound else FAILED_CHECK)
    if found.problems:
        fail([*found.problems, *map(_divergence_line, found.divergences)])
    if found.divergences:
        say(["The log is whole. To settle these rounds again: pitbook resettle --reason TEXT"])
        fail(list(map(_divergence_line, found.divergences)))
    click.echo(
        f"The book is whole. Events: {found.events:,}. Streams: {found.streams:,}. "
        f"Seals: {found.seals:,}. Blobs: {found.blobs:,}."
    )
    notes = {
        "Events not sealed yet": found.unsealed,
        "Events not projected yet": found.unprojected,
        "Seals of which this machine has no outside copy yet": found.seals - found.seals_outside,
    }
    say(f"{note}: {number:,}." for note, number in notes.items() if number)


def _divergence_line(each: Divergence) -> str:
    return (
        f"table:{each.table}: round {each.round} would now come out otherwise. "
        f"As settled: {each.stored} Now: {each.now}"
    )


@click.command()
@click.option("--reason", required=True, help="Why, for the audit log.")
@pass_book
@checking()
def resettle(book: Book, reason: str) -> None:
    """Settle again the rounds that `verify` says would now come out otherwise."""
    if not (reason.strip() and reason.isprintable()):
        raise InvalidError("Give the reason as one line of text.")
    found = _verified(book)
    if found.problems:
        fail(found.problems)
    resettling.resettle(book, SHELL, found.divergences, reason)
    say(f"{each.table}, round {each.round}: {each.now}" for each in found.divergences)
    click.echo(f"Rounds settled again: {len(found.divergences):,}.")
