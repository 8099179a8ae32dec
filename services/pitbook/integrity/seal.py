"""A seal: the signed heads of the streams that moved, and the digest of the seal before it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct, field

from pitbook.integrity.keyring import AcceptedSeals, Keyring
from pitbook.integrity.signing import (
    ProofError,
    PublicKey,
    canonical,
    check,
    digest,
    read_document,
    sign,
    stamp,
)

SEAL = "pitbook-seal/1"
NO_SEAL = "0" * 64


class ChainEnd(NamedTuple):
    seq: int
    hash: str


class Seal(Struct):
    number: int
    at: datetime
    previous: str
    heads: dict[str, ChainEnd]
    # Streams that no longer extend what was sealed, and so stay sealed where they were.
    refused: list[str]
    key: PublicKey


class Sealed(Struct):
    """The state after a run of seals from the first: the last seal, and each stream's end."""

    number: int = 0
    digest: str = NO_SEAL
    key: PublicKey | None = None
    heads: dict[str, ChainEnd] = field(default_factory=dict)
    refused: list[str] = field(default_factory=list)

    def next_seal(
        self, keyring: Keyring, at: datetime, heads: Mapping[str, ChainEnd], refused: Sequence[str]
    ) -> bytes:
        content = {
            "number": self.number + 1,
            "at": stamp(at),
            "previous": self.digest,
            "heads": heads,
            "refused": refused,
        }
        return canonical(sign(keyring, SEAL, content))

    def follow(
        self, body: bytes, trusted: Sequence[PublicKey], accepted: Sequence[AcceptedSeals] = ()
    ) -> Seal:
        """Takes in the next seal, if it is genuine and is the next."""
        what = f"Seal {self.number + 1}"
        run = next((run for run in accepted if run.first <= self.number + 1 <= run.last), None)
        seal = read_seal(body, [run.key] if run else trusted, what)
        if seal.number != self.number + 1:
            raise ProofError(f"{what} is missing: seal {seal.number} stands in its place.")
        if seal.previous != self.digest:
            raise ProofError(f"{what} does not follow the seal before it.")
        if run:
            if seal.number == run.last and digest(body) != run.digest:
                raise ProofError(f"{what} is not the one that was accepted.")
        elif self.key in trusted and trusted.index(seal.key) < trusted.index(self.key):
            raise ProofError(f"{what} is signed by a key that had been retired.")
        else:
            self.key = seal.key
        self.number, self.digest = seal.number, digest(body)
        self.heads.update(seal.heads)
        self.refused = seal.refused
        return seal


def claim_of(body: bytes) -> Seal | None:
    """What a seal says of itself, unchecked. None if it cannot be read."""
    try:
        return msgspec.json.decode(body, type=Seal)
    except ValueError:
        return None


def read_seal(body: bytes, trusted: Sequence[PublicKey], what: str) -> Seal:
    document = read_document(body, what)
    check(document, SEAL, trusted, what)
    # The next seal names this one by the digest of its bytes.
    if canonical(document) != body:
        raise ProofError(f"{what} was changed after it was signed: it is not in canonical form.")
    return msgspec.convert(document, Seal)
