"""An event as the log holds it, and the hash that chains it to the one before."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from pitbook_domain.canonical import encode_sorted

FIRST_HASH = bytes(32)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)

# The id (unique in its stream), the type, the topic to find it by, and the canonical body.
Entry = tuple[str, str, str | None, bytes]
# Stream, position, id, type, topic, sender, and the time of recording in microseconds.
Header = tuple[str, int, str, str, str | None, str, int]


class Record(NamedTuple):
    stream: str
    seq: int
    id: str
    type: str
    topic: str | None
    sender: str
    recorded_at: datetime
    body: bytes
    hash: bytes

    @property
    def header(self) -> Header:
        return (*self[:6], microseconds(self.recorded_at))


class Head(NamedTuple):
    """The end of a stream, and the database's time when its lock was won."""

    seq: int
    hash: bytes
    now: datetime


def microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // _MICROSECOND


def chain_hash(before: bytes, header: Header, body: bytes) -> bytes:
    return sha256(before + encode_sorted(header) + body).digest()
