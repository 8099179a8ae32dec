"""Signed documents: JSON objects that name their format and their key."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Protocol

import msgspec
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pitbook_domain.errors import quoted

Document = dict[str, Any]
# The 32 bytes of an Ed25519 public key, in hexadecimal.
PublicKey = str

ROTATION = "pitbook-rotation/1"
_SIGNATURE = re.compile("[0-9a-f]{128}")


class ProofError(Exception):
    """Something is not what was signed or recorded. The message names the place."""


class Signer(Protocol):
    @property
    def public(self) -> PublicKey: ...

    def signature(self, message: bytes) -> str: ...


def canonical(value: object) -> bytes:
    return msgspec.json.encode(value, order="sorted")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def fingerprint(key: PublicKey) -> str:
    """Enough of a key for a person to tell it from another."""
    return key[:16]


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def sign(signer: Signer, form: str, content: Mapping[str, object]) -> Document:
    document = {**content, "format": form, "key": signer.public}
    return document | {"signature": signer.signature(canonical(document))}


def is_signed_by(key: PublicKey, signature: object, message: bytes) -> bool:
    # One spelling only, or a changed byte could leave a signature valid.
    if not isinstance(signature, str) or not _SIGNATURE.fullmatch(signature):
        return False
    try:
        public = Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))
        public.verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


def check(document: Document, form: str, trusted: Iterable[PublicKey], what: str) -> None:
    """Raises unless a trusted key, or one that such a key handed over to, signed the document."""
    if document.get("format") != form:
        raise ProofError(f"{what} has the format {quoted(document.get('format'))}, not {form}.")
    key = str(document.get("key"))
    unsigned = {name: value for name, value in document.items() if name != "signature"}
    if not is_signed_by(key, document.get("signature"), canonical(unsigned)):
        raise ProofError(f"{what} was changed after it was signed: its signature does not match.")
    if key not in _with_successors(trusted, document.get("rotations")):
        raise ProofError(f"{what} is signed by key {fingerprint(key)}, which is not a trusted key.")


def rotation(old: Signer, new: Signer, at: datetime) -> Document:
    """The old key hands over to the new one, and the new one accepts."""
    terms = {"format": ROTATION, "at": stamp(at), "old": old.public, "new": new.public}
    message = canonical(terms)
    return terms | {"signatures": [old.signature(message), new.signature(message)]}


def is_rotation(document: Any) -> bool:
    match document:
        case {"old": str(old), "new": str(new), "at": str(at), "signatures": [by_old, by_new]}:
            message = canonical({"format": ROTATION, "at": at, "old": old, "new": new})
            return is_signed_by(old, by_old, message) and is_signed_by(new, by_new, message)
    return False


def _with_successors(trusted: Iterable[PublicKey], rotations: object) -> set[PublicKey]:
    keys = set(trusted)
    for handover in rotations if isinstance(rotations, list) else ():
        if is_rotation(handover) and handover["old"] in keys:
            keys.add(handover["new"])
    return keys


def read_document(content: bytes, what: str) -> Document:
    """Any spacing and order of members will do, since the canonical form is what is signed."""
    try:
        document = json.loads(content.decode("utf-8-sig"), object_pairs_hook=_without_repeats)
        canonical(document)
    except (ValueError, RecursionError) as error:
        raise ProofError(f"{what} is damaged: it is not JSON ({error}).") from error
    if not isinstance(document, dict):
        raise ProofError(f"{what} is damaged: it is not a JSON object.")
    return document


def _without_repeats(members: list[tuple[str, Any]]) -> Document:
    # Readers disagree on which of two members counts, so one could be shown and the other signed.
    document = dict(members)
    if len(document) < len(members):
        raise ValueError("a member is given twice")
    return document
