"""What is too bulky for an amendment's events, kept as blobs that those events name by digest."""

import zlib
from typing import TypeVar

import msgspec

from pitbook.log import blobs
from pitbook.log.database import Connection

Paper = TypeVar("Paper")


def file_paper(connection: Connection, paper: object) -> str:
    return blobs.put_bytes(connection, "amendment", zlib.compress(msgspec.json.encode(paper), 1))


def read_paper(connection: Connection, digest: str, kind: type[Paper]) -> Paper:
    content = zlib.decompress(blobs.read_all(connection, [digest])[digest])
    return msgspec.json.decode(content, type=kind)
