"""Which keys a book may use. Only a book that has never been sealed makes a key by itself."""

from contextlib import suppress

from psycopg.errors import UndefinedTable

from pitbook.errors import UnavailableError
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.queries import last_seal_body
from pitbook.integrity.seal import claim_of
from pitbook.integrity.signing import ProofError, fingerprint
from pitbook.log.book import Book
from pitbook.log.database import connect
from pitbook.log.opening import with_database
from pitbook.settings import Settings


class KeyAwayError(ProofError, UnavailableError):
    """This machine lacks the book's key just now, so it signs nothing."""


def signing_keys(book: Book) -> Keyring:
    """The key file, provided that it is the one that the book is sealed with."""
    # Before the file is read, since a rotation writes the file and then seals.
    with book.connection() as connection:
        last = last_seal_body(connection)
    keyring = _open(book.settings, has_seals=last is not None)
    _check_is_the_books(book.settings, keyring, last)
    return keyring


def checking_keys(book: Book) -> Keyring:
    """The key file, whichever it is, to hold the seals against."""
    with book.connection() as connection:
        return _open(book.settings, has_seals=last_seal_body(connection) is not None)


def keys_on_file(settings: Settings) -> Keyring:
    """It asks the database only where there is no key file."""
    return _open(settings, has_seals=not settings.key_file.exists() and _is_sealed(settings))


def why_nothing_is_signed(book: Book) -> str | None:
    """None if all is well. It makes no key."""
    with book.connection() as connection:
        last = last_seal_body(connection)
    try:
        if last is not None:
            _check_is_the_books(book.settings, _open(book.settings, has_seals=True), last)
    except KeyAwayError as error:
        return str(error)
    return None


def _open(settings: Settings, *, has_seals: bool) -> Keyring:
    path = settings.key_file
    try:
        with suppress(FileNotFoundError):
            return Keyring.read(path)
        if not has_seals and not SealJournal(settings.seals_folder).size():
            return Keyring.open(path)
    except OSError as error:
        raise KeyAwayError(f"The key file {path} cannot be used: {error.strerror}.") from error
    except ProofError as error:
        raise KeyAwayError(str(error)) from error
    raise KeyAwayError(
        f"The book has seals, and its key file {path} is missing. Nothing is signed until it is "
        "back. If it is lost for good, run: pitbook key inherit PEM"
    )


def _check_is_the_books(settings: Settings, keyring: Keyring, last: bytes | None) -> None:
    claim = claim_of(last) if last else None
    if claim is None or claim.key in keyring.trusted:
        return
    if not any(run.covers(claim.key, claim.number) for run in keyring.accepted):
        raise KeyAwayError(
            f"Seal {claim.number} is signed by key {fingerprint(claim.key)}, which is not a "
            f"trusted key in {settings.key_file}. Nothing is signed until the book's own key file "
            "is there. If this is that file, run: pitbook key accept"
        )


def _is_sealed(settings: Settings) -> bool:
    if not settings.database_url and not (settings.data / "postgres").exists():
        return False
    with with_database(settings) as running, connect(running.database_url) as connection:
        try:
            return last_seal_body(connection) is not None
        except UndefinedTable:
            return False
