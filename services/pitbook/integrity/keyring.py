"""The book's keys. They live in one PEM file outside the database, which machines may share."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, Self

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pitbook.integrity.durable_files import locked, replacing
from pitbook.integrity.signing import Document, ProofError, PublicKey, canonical, rotation

_ROTATION_LABEL = "PITBOOK KEY ROTATION"
_ACCEPTED_LABEL = "PITBOOK ACCEPTED SEALS"


class AcceptedSeals(NamedTuple):
    """A run of seals by some other key, for which the holder of the key file has vouched."""

    key: PublicKey
    first: int
    last: int
    # Of the last. Each seal names the one before it, so this fixes them all.
    digest: str

    def covers(self, key: PublicKey, number: int) -> bool:
        return key == self.key and self.first <= number <= self.last


@dataclass(frozen=True)
class Keyring:
    private: Ed25519PrivateKey
    # Oldest first. Their private halves are gone, but what they signed still stands.
    retired: tuple[PublicKey, ...] = ()
    rotations: tuple[Document, ...] = ()
    accepted: tuple[AcceptedSeals, ...] = ()

    @classmethod
    def open(cls, path: Path) -> Self:
        """The keys in `path`, which the first caller makes. A book's come from `keys.py`."""
        if not path.exists():
            with locked(path):
                if not path.exists():
                    cls(Ed25519PrivateKey.generate()).save(path)
        return cls.read(path)

    @classmethod
    def read(cls, path: Path) -> Self:
        text = path.read_text("latin-1")
        try:
            private = serialization.load_pem_private_key(text.encode("latin-1"), password=None)
            retired = read_public_keys(text)
            rotations = [json.loads(block) for block in _blocks(text, _ROTATION_LABEL)]
            accepted = [AcceptedSeals(*json.loads(b)) for b in _blocks(text, _ACCEPTED_LABEL)]
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            raise ProofError(f"{path} is damaged or holds no unencrypted private key.") from error
        if not isinstance(private, Ed25519PrivateKey):
            raise ProofError(f"{path} holds another kind of key than Ed25519.")
        return cls(private, tuple(retired), tuple(rotations), tuple(accepted))

    def save(self, path: Path) -> None:
        private = self.private.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        blocks = [private.decode(), *map(public_pem, self.retired)]
        blocks += (_block(_ROTATION_LABEL, handover) for handover in self.rotations)
        blocks += (_block(_ACCEPTED_LABEL, run) for run in self.accepted)
        with replacing(path) as file:
            file.write("".join(blocks).encode())

    @property
    def public(self) -> PublicKey:
        return self.private.public_key().public_bytes_raw().hex()

    @property
    def trusted(self) -> tuple[PublicKey, ...]:
        return (*self.retired, self.public)

    def signature(self, message: bytes) -> str:
        return self.private.sign(message).hex()

    def rotated(self, at: datetime) -> "Keyring":
        successor = Keyring(Ed25519PrivateKey.generate(), self.trusted, accepted=self.accepted)
        return replace(successor, rotations=(*self.rotations, rotation(self, successor, at)))

    def inheriting(self, keys: Iterable[PublicKey]) -> "Keyring":
        """With the keys that signed the book before, oldest first, as retired keys."""
        *earlier, newest = dict.fromkeys((*keys, *self.trusted))
        if newest == self.public:
            return replace(self, retired=tuple(earlier))
        # This file is an old copy, whose key the book has since retired.
        return replace(self, private=Ed25519PrivateKey.generate(), retired=(*earlier, newest))

    def accepting(self, runs: Iterable[AcceptedSeals]) -> "Keyring":
        return replace(self, accepted=tuple(dict.fromkeys((*self.accepted, *runs))))


def public_pem(key: PublicKey) -> str:
    public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    return public.public_bytes(serialization.Encoding.PEM, form).decode()


def read_public_keys(text: str) -> list[PublicKey]:
    """Every public key in PEM text. Raises ValueError for one that is not Ed25519."""
    keys = []
    for block in _blocks(text, "PUBLIC KEY"):
        key = serialization.load_der_public_key(block)
        if not isinstance(key, Ed25519PublicKey):
            raise ValueError("it is another kind of key than Ed25519")
        keys.append(key.public_bytes_raw().hex())
    return keys


def _block(label: str, value: object) -> str:
    body = base64.encodebytes(canonical(value)).decode()
    return f"-----BEGIN {label}-----\n{body}-----END {label}-----\n"


def _blocks(text: str, label: str) -> list[bytes]:
    bodies = re.findall(f"-----BEGIN {label}-----(.*?)-----END {label}-----", text, re.DOTALL)
    return [base64.b64decode(body) for body in bodies]
