"""Canonical JSON (RFC 8785): the bytes that the log stores and hashes.

For text, booleans and the numbers that the book lets in, msgspec with sorted keys writes the same
bytes as the RFC asks for.
"""

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

# RFC 8785 has no integers from here on, so these are written as text.
UNSAFE_INTEGER = 2**53

# With every digit made a nine, a long number is a plain substring. A pattern is far slower.
_AS_NINES = bytes.maketrans(b"012345678", b"999999999")
_LONG_NUMBER = b"9" * len(str(UNSAFE_INTEGER))
encode_sorted = msgspec.json.Encoder(order="sorted").encode


def always_stored(default: T) -> T:
    """A default that is written even by a struct that omits defaults, as it always has been."""
    return msgspec.field(default_factory=lambda: default)


def canonical(value: object) -> bytes:
    body = encode_sorted(value)
    if _LONG_NUMBER not in body.translate(_AS_NINES):
        return body
    return encode_sorted(_with_safe_integers(msgspec.json.decode(body)))


def _with_safe_integers(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_safe_integers(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_safe_integers(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) >= UNSAFE_INTEGER else value
