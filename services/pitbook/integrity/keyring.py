"""The book's keys. They live in one PEM file outside the database, which machines may share."""

import base64
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from pitbook.integrity.durable_files import locked, replacing
from pitbook.integrity.signing import Document, ProofError, PublicKey, canonical, rotation

_ROTATION_LABEL = "PITBOOK KEY ROTATION"


@dataclass(frozen=True)
class Keyring:
    private: Ed25519PrivateKey
    # Oldest first. Their private halves are gone, but what they signed still stands.
    retired: tuple[PublicKey, ...] = ()
    rotations: tuple[Document, ...] = ()

    @classmethod
    def open(cls, path: Path) -> Self:
        """The keys in `path`, which the first caller makes."""
        if not path.exists():
            with locked(path):
                if not path.exists():
                    cls(Ed25519PrivateKey.generate()).save(path)
        text = path.read_text("latin-1")
        try:
            private = serialization.load_pem_private_key(text.encode("latin-1"), password=None)
            retired = read_public_keys(text)
            rotations = [json.loads(block) for block in _blocks(text, _ROTATION_LABEL)]
        except (ValueError, TypeError, UnsupportedAlgorithm) as error:
            raise ProofError(f"{path} is damaged or holds no unencrypted private key.") from error
        if not isinstance(private, Ed25519PrivateKey):
            raise ProofError(f"{path} holds another kind of key than Ed25519.")
        return cls(private, tuple(retired), tuple(rotations))

    def save(self, path: Path) -> None:
        private = self.private.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        blocks = [private.decode(), *map(public_pem, self.retired)]
        for handover in self.rotations:
            body = base64.encodebytes(canonical(handover)).decode()
            blocks.append(
                f"-----BEGIN {_ROTATION_LABEL}-----\n{body}-----END {_ROTATION_LABEL}-----\n"
            )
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
        successor = Keyring(Ed25519PrivateKey.generate(), self.trusted)
        return replace(successor, rotations=(*self.rotations, rotation(self, successor, at)))

    def inheriting(self, keys: Iterable[PublicKey]) -> "Keyring":
        """With the keys that signed the book before, oldest first, as retired keys."""
        *earlier, newest = dict.fromkeys((*keys, *self.trusted))
        if newest == self.public:
            return replace(self, retired=tuple(earlier))
        # This file is an old copy, whose key the book has since retired.
        return Keyring(Ed25519PrivateKey.generate(), (*earlier, newest), self.rotations)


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


def _blocks(text: str, label: str) -> list[bytes]:
    bodies = re.findall(f"-----BEGIN {label}-----(.*?)-----END {label}-----", text, re.DOTALL)
    return [base64.b64decode(body) for body in bodies]
