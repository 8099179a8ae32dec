"""Secrets. The book keeps only their hashes, beside the log."""

import secrets
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from argon2.profiles import RFC_9106_LOW_MEMORY

_hasher = PasswordHasher.from_parameters(RFC_9106_LOW_MEMORY)
# Without the letters and digits that are mistaken for each other.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"


class Credentials(NamedTuple):
    """Shown once."""

    token: str
    password: str


def new_credentials() -> Credentials:
    groups = ("".join(secrets.choice(_LEGIBLE) for _ in range(5)) for _ in range(4))
    return Credentials(f"pb_{secrets.token_urlsafe(32)}", "-".join(groups))


def hash_token(token: str) -> bytes:
    """A token has 256 random bits, so a fast hash protects it."""
    return sha256(token.encode(errors="replace")).digest()


def hash_password(password: str) -> str:
    return _hasher.hash(password.encode(errors="replace"))


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long for a user who does not exist, so that timing gives no name away."""
    try:
        _hasher.verify(password_hash or _nobodys_hash(), password.encode(errors="replace"))
    except VerificationError:
        return False
    return password_hash is not None


@cache
def _nobodys_hash() -> str:
    return hash_password(secrets.token_hex())
