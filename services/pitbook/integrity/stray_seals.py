"""Seals that another key made while the book's own was away, and vouching for them.

Accepting them trusts that key for those seals alone: not for a pack, a backup or another seal.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from pitbook.errors import ConflictError, InvalidError
from pitbook.integrity.chain import span_of
from pitbook.integrity.durable_files import locked
from pitbook.integrity.events import SealsAccepted
from pitbook.integrity.journal import SealJournal
from pitbook.integrity.keyring import AcceptedSeals, Keyring
from pitbook.integrity.keys import checking_keys
from pitbook.integrity.queries import seal_bodies
from pitbook.integrity.seal import ChainEnd, Sealed, claim_of
from pitbook.integrity.sealing import SEALING
from pitbook.integrity.signing import ProofError, PublicKey, digest, fingerprint
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.exclusive import exclusive
from pitbook.log.inspecting import stored_hashes
from pitbook.log.publishing import publish_event
from pitbook_domain.errors import quoted


class Stray(NamedTuple):
    seals: AcceptedSeals
    began: datetime
    ended: datetime

    def in_words(self) -> str:
        key, first, last, _ = self.seals
        numbers = f"seal {first}" if first == last else f"seals {first} to {last}"
        span = f"{self.began:%Y-%m-%d %H:%M} to {self.ended:%Y-%m-%d %H:%M} UTC"
        return f"Key {fingerprint(key)} made {numbers}, from {span}."


def strays_among(
    bodies: Iterable[bytes], trusted: Sequence[PublicKey], accepted: Sequence[AcceptedSeals] = ()
) -> list[Stray]:
    """Each run of seals by a key that is unknown, or that had been retired by then."""
    strays: list[Stray] = []
    standing = list(trusted)
    for body in bodies:
        claim = claim_of(body)
        if claim is None or any(run.covers(claim.key, claim.number) for run in accepted):
            continue
        if claim.key in standing:
            del standing[: standing.index(claim.key)]
            continue
        first, began = claim.number, claim.at
        if strays and strays[-1].seals.covers(claim.key, claim.number - 1):
            so_far = strays.pop()
            first, began = so_far.seals.first, so_far.began
        run = AcceptedSeals(claim.key, first, claim.number, digest(body))
        strays.append(Stray(run, began, claim.at))
    return strays


def named_among(strays: Sequence[Stray], names: Collection[str]) -> list[Stray]:
    """Those of the keys that are named, in full or by their fingerprints."""
    wanted = {fingerprint(name.lower()) for name in names}
    if unknown := wanted - {fingerprint(stray.seals.key) for stray in strays}:
        raise InvalidError(f"No seal by key {quoted(min(unknown))} is waiting to be accepted.")
    return [stray for stray in strays if fingerprint(stray.seals.key) in wanted]


def find_strays(book: Book) -> list[Stray]:
    with book.connection() as connection:
        return _strays_in(book, connection, checking_keys(book))


def accept_strays(book: Book, by: str, names: Collection[str]) -> list[Stray]:
    path = book.settings.key_file
    checking_keys(book)
    with book.transaction() as connection, exclusive(book, SEALING), locked(path):
        keyring = Keyring.read(path)
        strays = _strays_in(book, connection, keyring)
        chosen = named_among(strays, names)
        _check_history(book, connection, keyring.accepting(stray.seals for stray in strays))
        for stray in chosen:
            publish_event(book, by, SealsAccepted(*stray.seals))
        keyring.accepting(stray.seals for stray in chosen).save(path)
    return chosen


def _strays_in(book: Book, connection: Connection, keyring: Keyring) -> list[Stray]:
    first = next(map(claim_of, seal_bodies(connection)), None)
    if first and first.key not in keyring.trusted:
        raise ConflictError(
            f"{book.settings.key_file} lacks key {fingerprint(first.key)}, which first sealed the "
            "book. Put the book's own key file there or, if it is lost: pitbook key inherit PEM"
        )
    return strays_among(seal_bodies(connection), keyring.trusted, keyring.accepted)


def _check_history(book: Book, connection: Connection, keyring: Keyring) -> None:
    """A stray seal must only have gone on from the others. It may not cover a rewritten log."""
    outside = SealJournal(book.settings.seals_folder).bodies()
    sealed, firsts = Sealed(), {run.first for run in keyring.accepted}
    landmarks: set[tuple[str, ChainEnd]] = set()
    for body in seal_bodies(connection):
        if next(outside, body) != body:
            raise ProofError(f"Seal {sealed.number + 1} was changed in the database.")
        if sealed.number + 1 in firsts:
            landmarks.update(sealed.heads.items())
        sealed.follow(body, keyring.trusted, keyring.accepted)
    stored = stored_hashes(connection, [(stream, end.seq) for stream, end in landmarks])
    for stream, end in sorted(landmarks):
        if stored.get((stream, end.seq), b"").hex() != end.hash:
            raise ProofError(f"{stream}: among {span_of(1, end.seq)}, some are not as sealed.")
