"""Passwords and tokens. The book keeps only their hashes, beside the log."""

import secrets
import unicodedata
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from argon2.profiles import RFC_9106_LOW_MEMORY

MAX_PASSWORD_LENGTH = 1024

_hasher = PasswordHasher.from_parameters(RFC_9106_LOW_MEMORY)
# Without the letters and digits that are mistaken for each other.
_LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"


class Credentials(NamedTuple):
    """Shown once."""

    token: str
    password: str


def new_credentials() -> Credentials:
    return Credentials(new_token(), legible_secret(4, 5))


def new_token() -> str:
    return f"pb_{secrets.token_urlsafe(32)}"


def legible_secret(groups: int, letters: int) -> str:
    return "-".join(
        "".join(secrets.choice(_LEGIBLE) for _ in range(letters)) for _ in range(groups)
    )


def as_compared(password: str) -> str:
    """Keyboards write one accent or space in several ways, and pasting adds spaces at the ends."""
    return unicodedata.normalize("NFKC", password.strip()[: MAX_PASSWORD_LENGTH + 1])


def hash_token(token: str) -> bytes:
    """A token or a recovery code is long and random, so a fast hash protects it."""
    return sha256(token.encode(errors="replace")).digest()


def hash_password(password: str) -> str:
    return _hasher.hash(as_compared(password).encode(errors="replace"))


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long for a user who does not exist, so that timing gives no name away."""
    given = as_compared(password).encode(errors="replace")
    try:
        _hasher.verify(password_hash or _nobodys_hash(), given)
    except VerificationError:
        return False
    return password_hash is not None


@cache
def _nobodys_hash() -> str:
    return hash_password(secrets.token_hex())
