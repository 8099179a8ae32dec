"""An amendment's plan, preview and list of events: too large for the log, so stored as blobs."""

import zlib
from typing import TypeVar

import msgspec

from pitbook.log import blobs
from pitbook.log.database import Connection

Value = TypeVar("Value")


def store(connection: Connection, value: object) -> str:
    return blobs.put_bytes(connection, "amendment", zlib.compress(msgspec.json.encode(value), 1))


def load(connection: Connection, digest: str, kind: type[Value]) -> Value:
    content = zlib.decompress(blobs.read_all(connection, [digest])[digest])
    return msgspec.json.decode(content, type=kind)
