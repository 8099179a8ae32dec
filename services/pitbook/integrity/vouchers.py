"""A CSV or a workbook that vouches for its own bytes, and still opens as one.

Its voucher is a signed document with the digest of the file as it was without it. A CSV holds
it in the title of a last, empty column, and a workbook in the comment of its archive.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Mapping

from pitbook.integrity.keyring import Keyring
from pitbook.integrity.signing import (
    Document,
    ProofError,
    PublicKey,
    canonical,
    check,
    digest,
    read_document,
    sign,
)

VOUCHER = "pitbook-voucher/1"
MARK = "pitbook-voucher:"
_TOKEN = MARK.encode() + rb"([A-Za-z0-9_=-]*)"
_IN_A_HEADER = re.compile(rb"[^\n{%]*?" + _TOKEN)
_IN_A_COMMENT = re.compile(_TOKEN + rb"\Z")
_LONGEST_COMMENT = 0xFFFF


def with_voucher(keyring: Keyring, plain: bytes, about: Mapping[str, object]) -> bytes:
    """`plain` is a ZIP with no comment, or a CSV that has a column named `MARK`."""
    content = {**about, "sha256": digest(plain), "rotations": list(keyring.rotations)}
    return _put(plain, sign(keyring, VOUCHER, content))


def has_voucher(content: bytes) -> bool:
    return _find(content) is not None


def check_voucher(content: bytes, trusted: Iterable[PublicKey]) -> Document:
    if (found := _find(content)) is None:
        raise ProofError("The file has no voucher.")
    try:
        written = urlsafe_b64decode(found[1])
    except ValueError as error:
        raise ProofError("The file's voucher is damaged.") from error
    voucher = read_document(written, "The file's voucher")
    check(voucher, VOUCHER, trusted, "The file's voucher")
    if content.startswith(b"PK"):
        plain = content[: found.start() - 2] + b"\0\0"
    else:
        plain = content[: found.start(1)] + content[found.end(1) :]
    if digest(plain) != voucher["sha256"] or _put(plain, voucher) != content:
        raise ProofError("The file was changed or saved again after it was signed.")
    return voucher


def _find(content: bytes) -> re.Match[bytes] | None:
    if content.startswith(b"PK"):
        return _IN_A_COMMENT.search(content, max(0, len(content) - _LONGEST_COMMENT))
    return _IN_A_HEADER.match(content)


def _put(plain: bytes, voucher: Document) -> bytes:
    token = MARK.encode() + urlsafe_b64encode(canonical(voucher))
    if plain.startswith(b"PK"):
        return plain[:-2] + len(token).to_bytes(2, "little") + token
    return plain.replace(MARK.encode(), token, 1)
