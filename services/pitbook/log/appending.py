"""The one way into the log."""

from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from struct import Struct

from pitbook.log.database import Connection
from pitbook.log.records import FIRST_HASH, Entry, Head, chain_hash, microseconds
from pitbook.log.replication import wait_for_standby

# Sorted, so that two batches that share streams cannot deadlock.
_LOCK = """
    INSERT INTO streams (stream, seq, hash)
    SELECT stream, 0, %s FROM unnest(%s::text[]) AS stream ORDER BY stream COLLATE "C"
    ON CONFLICT (stream) DO UPDATE SET seq = streams.seq
    RETURNING stream, seq, hash, clock_timestamp()
"""
_MOVE_HEADS = """
    UPDATE streams SET seq = moved.seq, hash = moved.hash
    FROM unnest(%s::text[], %s::bigint[], %s::bytea[]) AS moved (stream, seq, hash)
    WHERE streams.stream = moved.stream
"""
_PEEK = "SELECT seq, hash, clock_timestamp() FROM streams WHERE stream = %s"
# It never waits for the lock, or the event would be stored long after its time of recording.
_APPEND_ONE = """
    WITH added AS (
        INSERT INTO events (seq, id, type, topic, sender, recorded_at, body, hash, stream)
        SELECT seq + 1, %s, %s, %s, %s, %s, %s, %s, stream FROM streams
        WHERE stream = %s AND seq = %s FOR UPDATE SKIP LOCKED
        RETURNING stream, seq, hash
    )
    UPDATE streams SET seq = added.seq, hash = added.hash
    FROM added WHERE streams.stream = added.stream
"""
_COPY = """
    COPY events (stream, sender, recorded_at, seq, hash, type, topic, id, body)
    FROM STDIN (FORMAT BINARY)
"""

# Postgres's binary COPY format: each field follows its length.
_COPY_START = b"PGCOPY\n\xff\r\n\x00" + bytes(8)
_COPY_END = b"\xff\xff"
_NULL = b"\xff\xff\xff\xff"
_NINE_FIELDS = b"\x00\x09"
_POSTGRES_EPOCH_US = 946_684_800_000_000
_length = Struct("!i").pack
_bigint = Struct("!iq").pack
_seq_and_hash = Struct("!iqi32s").pack

# Whoever sets it is told each stream that is then appended to, with the sender.
APPENDED: ContextVar[set[tuple[str, str]] | None] = ContextVar("appended", default=None)


def lock(connection: Connection, streams: Iterable[str]) -> dict[str, Head]:
    """Hold these streams until the transaction ends, so that nobody else appends to them."""
    found = connection.execute(_LOCK, (FIRST_HASH, list(set(streams))))
    return {stream: Head(seq, last, now) for stream, seq, last, now in found}


def lock_all(owner: Connection) -> None:
    """Keep everyone from appending until the transaction ends. It takes the owner's rights."""
    owner.execute("LOCK TABLE streams, events IN EXCLUSIVE MODE")


def try_appending(connection: Connection) -> None:
    """Fail or wait wherever an append would, and add nothing."""
    connection.execute("INSERT INTO events SELECT * FROM events WHERE false")
    wait_for_standby(connection)


def peek(connection: Connection, stream: str) -> Head | None:
    """A stream's head, without its lock. It is good only for `append_if_unmoved`."""
    found = connection.execute(_PEEK, (stream,), binary=True).fetchone()
    return Head(*found) if found else None


def append_if_unmoved(
    connection: Connection, sender: str, stream: str, head: Head, entry: Entry
) -> Head | None:
    """Add one entry in one statement. None if the stream has left `head`, or another holds it."""
    event_id, kind, topic, body = entry
    header = (stream, head.seq + 1, event_id, kind, topic, sender, microseconds(head.now))
    last = chain_hash(head.hash, header, body)
    values = (event_id, kind, topic, sender, head.now, body, last, stream, head.seq)
    was_added = connection.execute(_APPEND_ONE, values).rowcount
    if not was_added:
        return None
    _tell(sender, [stream])
    return Head(head.seq + 1, last, head.now)


def append(
    connection: Connection,
    sender: str,
    entries: Mapping[str, Sequence[Entry]],
    heads: Mapping[str, Head] | None = None,
) -> dict[str, Head]:
    """Add entries to their streams, and give the new heads. `heads` saves locking again."""
    entries = {stream: some for stream, some in entries.items() if some}
    if not entries:
        return {}
    heads = heads or lock(connection, entries)
    # One statement in place of three. Heads that are stale go on to break the log's key.
    if sum(map(len, entries.values())) == 1:
        ((stream, (entry,)),) = entries.items()
        if head := append_if_unmoved(connection, sender, stream, heads[stream], entry):
            return {stream: head}
    parts = [_COPY_START]
    moved = {s: _chain(s, heads[s], sender, some, parts) for s, some in entries.items()}
    parts.append(_COPY_END)
    with connection.cursor() as cursor, cursor.copy(_COPY) as copy:
        copy.write(b"".join(parts))
    seqs, hashes, _ = zip(*moved.values(), strict=True)
    connection.execute(_MOVE_HEADS, (list(moved), list(seqs), list(hashes)))
    _tell(sender, moved)
    return moved


def _tell(sender: str, streams: Iterable[str]) -> None:
    if (appended := APPENDED.get()) is not None:
        appended.update((stream, sender) for stream in streams)


def _chain(
    stream: str, head: Head, sender: str, entries: Sequence[Entry], parts: list[bytes]
) -> Head:
    seq, last, now = head
    now_us = microseconds(now)
    shared = _NINE_FIELDS + _text(stream) + _text(sender) + _bigint(8, now_us - _POSTGRES_EPOCH_US)
    repeated = _RepeatedText()
    for event_id, kind, topic, body in entries:
        seq += 1
        last = chain_hash(last, (stream, seq, event_id, kind, topic, sender, now_us), body)
        name = event_id.encode()
        parts += (
            shared,
            _seq_and_hash(8, seq, 32, last),
            repeated[kind],
            repeated[topic],
            _length(len(name)),
            name,
            _length(len(body)),
            body,
        )
    return Head(seq, last, now)


def _text(value: str) -> bytes:
    encoded = value.encode()
    return _length(len(encoded)) + encoded


class _RepeatedText(dict[str | None, bytes]):
    def __missing__(self, value: str | None) -> bytes:
        field = self[value] = _NULL if value is None else _text(value)
        return field
