"""Writing changes, in the transaction that causes them. They have no place in the feed yet."""

import secrets
import zlib
from collections.abc import Sequence

import msgspec

from pitbook.changes.answers import ChangeData, ChangeType
from pitbook.log.database import Connection

News = tuple[ChangeType, ChangeData]

# Changes are stored by the parcel. It is bounded, since a reader unpacks it whole.
PARCEL_SIZE = 500

_WRITE = "INSERT INTO new_changes (id, size, types, packed) VALUES (%s, %s, %s, %b)"
_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode


def announce(connection: Connection, news: Sequence[News]) -> None:
    for start in range(0, len(news), PARCEL_SIZE):
        parcel = news[start : start + PARCEL_SIZE]
        types = sorted({kind for kind, _ in parcel})
        packed = zlib.compress(_encode(parcel), 1)
        connection.execute(_WRITE, (secrets.token_hex(10), len(parcel), types, packed))


def unpack(packed: bytes) -> list[News]:
    news: list[News] = _decode(zlib.decompress(packed))
    return news
