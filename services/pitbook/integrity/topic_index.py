"""A signed index of a stream's topics, so that a round is checked without reading the whole chain.

For each topic it holds one digest of all that topic's events, in a hash tree whose root is signed
with the place in the chain that it has reached. It is only a shortcut: one that is missing, old or
changed makes a check slower, and never makes it pass.
"""

import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import sha256

import msgspec
from msgspec import Struct, field

from pitbook.integrity.chain import START, Chain, span_of, stored_end
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.keys import KeyAwayError, signing_keys
from pitbook.integrity.seal import ChainEnd
from pitbook.integrity.signing import ProofError, canonical, check, read_document, sign
from pitbook.log.book import Book
from pitbook.log.database import Connection, columns_of
from pitbook.log.exclusive import exclusive
from pitbook.log.reading import heads, last_position, read_last_of_types, read_topics, read_types
from pitbook.log.records import Record
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.station import STATION_TYPES

# The events outside rounds that a round's setup follows from.
SETUP_TYPES = (*STATION_TYPES, type_of(TableAmended))

_FORMAT = "pitbook-topics/1"
# A check reads what the index has not reached, which for so few takes a few milliseconds.
_WORTH_INDEXING_EVENTS = 256
_TRANSACTION_EVENTS = 100_000
_RUN_SECONDS = 10
# 65,536 leaves, so that ten million rounds at one table leave about 150 in each.
_DEPTH = 4

# A leaf gives the digest of each of its keys, and any other node that of each child.
_Node = dict[str, bytes]
_read_node = msgspec.msgpack.Decoder(_Node).decode


class _ChangedIndexError(ProofError):
    """Unlike a broken chain, it is mended by starting again."""


class _Summary(Struct):
    """What is signed."""

    stream: str
    end: ChainEnd = START
    root: str = ""
    # The hash of the last event of each of SETUP_TYPES.
    setup: dict[str, str] = field(default_factory=dict)


def check_as_sealed(
    connection: Connection,
    keyring: Keyring,
    stream: str,
    sealed: ChainEnd,
    topics: Collection[str],
    types: Collection[str] = (),
) -> set[str]:
    """The hashes of the events of these topics and types, and of the setup before each topic.

    Raises ProofError unless they are all there, and are in the chain that was sealed.
    """
    of_topics: dict[str, list[Record]] = {topic: [] for topic in topics}
    for record in read_topics(connection, stream, topics):
        of_topics.setdefault(str(record.topic), []).append(record)
    found = _Index(_Summary(stream))
    records = read_types(connection, stream, types) if types else []
    found.take(records)
    for own in filter(None, of_topics.values()):
        setup = read_last_of_types(connection, stream, SETUP_TYPES, own[0].seq)
        found.summary.setup = {record.type: record.hash.hex() for record in setup}
        found.take(own)
        records += [*setup, *own]
    keys = {*map(_topic_key, topics), *map(_type_key, types)}

    summary = _summary_of(connection, keyring, stream)
    if summary.end != START:
        with suppress(ProofError):
            if _digests(connection, summary, sealed, keys) == found.digests:
                return {record.hash.hex() for record in records}
    # Without the index, the chain names the event that is wrong.
    if _digests(connection, _Summary(stream), sealed, keys) != found.digests:
        raise ProofError(f"{stream}: a search of it does not give what its chain holds.")
    return {record.hash.hex() for record in records}


def check_whole(connection: Connection, stream: str, sealed: ChainEnd) -> None:
    _digests(connection, _Summary(stream), sealed, set())


def keep_indexes(book: Book, only: Collection[str] | None = None) -> None:
    """Index the streams that have moved far enough. The next run takes up what this one leaves."""
    try:
        keyring = signing_keys(book)
    except KeyAwayError:
        return  # The sealer reports it.
    with book.connection() as connection:
        ends = heads(connection, list(only or [""]))
        query = "SELECT stream, seq FROM topic_indexes WHERE key = %s AND stream = ANY(%s)"
        reached: dict[str, int] = dict(connection.execute(query, (keyring.public, list(ends))))
    deadline = time.monotonic() + _RUN_SECONDS
    for stream, end in ends.items():
        is_behind = end - reached.get(stream, 0) >= _WORTH_INDEXING_EVENTS
        # A broken chain is for the sealer and `verify` to report.
        with suppress(ProofError):
            while is_behind and (only is None or stream in only) and time.monotonic() < deadline:
                is_behind = _extend(book, keyring, stream, end)


def _extend(book: Book, keyring: Keyring, stream: str, end: int) -> bool:
    """Whether there is more to do."""
    with (
        book.transaction() as connection,
        exclusive(book, f"topics of {stream}", wait=False) as is_ours,
    ):
        if not is_ours:
            return False
        summary = _summary_of(connection, keyring, stream)
        if stored_end(connection, stream, summary.end.seq) != summary.end:
            summary = _Summary(stream)
        try:
            summary = _write(connection, summary, end)
        except _ChangedIndexError:
            summary = _write(connection, _Summary(stream), end)
        signed = canonical(sign(keyring, _FORMAT, msgspec.to_builtins(summary)))
        connection.execute(
            """
            INSERT INTO topic_indexes VALUES (%s, %s, %s, %s) ON CONFLICT (stream)
            DO UPDATE SET seq = excluded.seq, key = excluded.key, signed = excluded.signed
            """,
            (stream, summary.end.seq, keyring.public, signed),
        )
    return summary.end.seq < end


def _write(connection: Connection, summary: _Summary, end: int) -> _Summary:
    index, chain = _Index(summary), Chain(summary.stream, summary.end)
    for records in chain.read(connection, min(end, chain.seq + _TRANSACTION_EVENTS)):
        index.load(connection, {key for record in records if (key := _key_of(record))})
        index.take(records)
    summary.end = chain.end
    if nodes := index.rehash():
        connection.execute(
            """
            INSERT INTO topic_nodes SELECT %s, * FROM unnest(%b::text[], %b::bytea[])
            ON CONFLICT (stream, path) DO UPDATE SET node = excluded.node
            """,
            (summary.stream, *columns_of(nodes.items())),
        )
    return summary


def _digests(
    connection: Connection, summary: _Summary, sealed: ChainEnd, keys: set[str]
) -> dict[str, bytes]:
    """By the index, and then by the chain through its seal to its end."""
    stream = summary.stream
    index, chain = _Index(summary), Chain(stream, summary.end)
    index.load(connection, keys)
    for through in (sealed.seq, last_position(connection, stream)):
        for records in chain.read(connection, through):
            index.take(records, only=keys)
        if through == sealed.seq and chain.end != sealed:
            raise ProofError(f"{stream}: among {span_of(1, sealed.seq)}, some are not as sealed.")
    return index.digests


def _summary_of(connection: Connection, keyring: Keyring, stream: str) -> _Summary:
    """A retired key may have been stolen, so only the present one counts."""
    query = "SELECT signed FROM topic_indexes WHERE stream = %s"
    for (signed,) in connection.execute(query, (stream,), binary=True):
        with suppress(ProofError):
            document = read_document(signed, "The index")
            check(document, _FORMAT, [keyring.public], "The index")
            if (document["stream"], document["key"]) == (stream, keyring.public):
                return msgspec.convert(document, _Summary)
    return _Summary(stream)


class _Index:
    """The part of a stream's tree that leads to some keys."""

    def __init__(self, summary: _Summary) -> None:
        self.summary = summary
        self.digests: dict[str, bytes] = {}
        self._nodes: dict[str, _Node] = {}

    def load(self, connection: Connection, keys: Collection[str]) -> None:
        leaves = {key: _leaf_of(key) for key in keys if key not in self.digests}
        paths = {leaf[:depth] for leaf in leaves.values() for depth in range(_DEPTH + 1)}
        missing = sorted(paths - self._nodes.keys())
        query = """
            SELECT wanted, (SELECT node FROM topic_nodes WHERE stream = %s AND path = wanted)
            FROM unnest(%b::text[]) AS wanted
        """
        stored: Mapping[str, bytes | None] = {}
        if missing and self.summary.root:
            stored = dict(connection.execute(query, (self.summary.stream, missing), binary=True))
        # Sorted, so a node comes after the parent that vouches for it.
        for path in missing:
            digest = self._nodes[path[:-1]].get(path) if path else bytes.fromhex(self.summary.root)
            node = stored.get(path) or b""
            if digest and sha256(node).digest() != digest:
                raise _ChangedIndexError(f"{self.summary.stream}: its index of topics was changed.")
            self._nodes[path] = _read_node(node) if digest else {}
        for key, leaf in leaves.items():
            if key in self._nodes[leaf]:
                self.digests[key] = self._nodes[leaf][key]

    def take(self, records: Iterable[Record], only: Collection[str] | None = None) -> None:
        digests, setup = self.digests, self.summary.setup
        for record in records:
            key = _key_of(record)
            if key and (only is None or key in only):
                # A topic starts from the setup in force, so that none of that can be hidden either.
                before = digests.get(key) or (b"" if record.topic is None else canonical(setup))
                digests[key] = sha256(before + record.hash).digest()
            if key and record.topic is None:
                setup[record.type] = record.hash.hex()

    def rehash(self) -> dict[str, bytes]:
        """Work out the root again, and give the nodes to store."""
        for key, digest in self.digests.items():
            self._nodes[_leaf_of(key)][key] = digest
        encoded = {}
        for path in sorted(self._nodes, reverse=True):
            node = encoded[path] = msgspec.msgpack.encode(self._nodes[path])
            if path:
                self._nodes[path[:-1]][path] = sha256(node).digest()
            else:
                self.summary.root = sha256(node).hexdigest()
        return encoded


def _key_of(record: Record) -> str | None:
    if record.topic is not None:
        return _topic_key(record.topic)
    return _type_key(record.type) if record.type in SETUP_TYPES else None


def _topic_key(topic: str) -> str:
    return f"topic {topic}"


def _type_key(kind: str) -> str:
    return f"type {kind}"


def _leaf_of(key: str) -> str:
    return sha256(key.encode()).hexdigest()[:_DEPTH]
