"""A PDF that vouches for its own bytes and carries a signed document as its attachment.

The signature stands among the keywords, and covers the file as it was with zeros in its place.
Nothing is appended, so the file is still PDF/A.
"""

import re
import zlib

from pitbook.integrity.signing import ProofError, PublicKey, Signer, digest, is_signed_by

BLANK_KEYWORD = "pitbook-signature:" + "0" * 128
MAX_PACK_BYTES = 256 << 20
_KEYWORD = re.compile(rb"pitbook-signature:([0-9a-f]{128})")
_ATTACHMENT = re.compile(rb"/Type\s*/EmbeddedFile\b.{0,500}?stream\n", re.DOTALL)


def sign_pdf(signer: Signer, blank: bytes) -> bytes:
    """Signs a PDF that was rendered with BLANK_KEYWORD."""
    keyword = f"pitbook-signature:{signer.signature(_message(blank))}"
    return blank.replace(BLANK_KEYWORD.encode(), keyword.encode())


def check_pdf(pdf: bytes, key: PublicKey) -> None:
    signatures = set(_KEYWORD.findall(pdf))
    if len(signatures) == 1:
        blank = _KEYWORD.sub(BLANK_KEYWORD.encode(), pdf)
        if is_signed_by(key, signatures.pop().decode(), _message(blank)):
            return
    raise ProofError("The PDF was changed or saved again after it was signed.")


def attachment_of(pdf: bytes) -> bytes:
    found = _ATTACHMENT.search(pdf)
    if found is None:
        raise ProofError("The PDF has no evidence pack attached, or is damaged.")
    try:
        return zlib.decompressobj().decompress(pdf[found.end() :], MAX_PACK_BYTES)
    except zlib.error as error:
        raise ProofError("The evidence pack that is attached to the PDF is damaged.") from error


def _message(blank: bytes) -> bytes:
    return f"pitbook-pdf/1 {digest(blank)}".encode()
