"""Working a stream's hashes out again, from the database or from a backup."""

from collections.abc import Iterable, Iterator

from pitbook.integrity.seal import ChainEnd
from pitbook.integrity.signing import ProofError
from pitbook.log.checkpoints import BATCH_EVENTS
from pitbook.log.database import Connection
from pitbook.log.inspecting import stored_hashes, stored_span
from pitbook.log.reading import read_page
from pitbook.log.records import FIRST_HASH, Record, chain_hash, microseconds
from pitbook_domain.errors import quoted

START = ChainEnd(0, FIRST_HASH.hex())


class Chain:
    def __init__(self, stream: str, start: ChainEnd = START) -> None:
        self.stream = stream
        self.seq = start.seq
        self._hash = bytes.fromhex(start.hash)

    @property
    def end(self) -> ChainEnd:
        return ChainEnd(self.seq, self._hash.hex())

    def take(self, records: Iterable[Record]) -> None:
        """Raises at the first record that is not the next link."""
        moment, moment_us = None, 0
        for record in records:
            stream, seq, event_id, kind, topic, sender, recorded_at, body, stored = record
            if seq != self.seq + 1:
                raise self.missing(seq - 1) if seq > self.seq else _out_of_place(record)
            if recorded_at != moment:
                moment, moment_us = recorded_at, microseconds(recorded_at)
            header = (stream, seq, event_id, kind, topic, sender, moment_us)
            if chain_hash(self._hash, header, body) != stored:
                raise ProofError(f"{place_of(record)} was changed or moved: its hash is wrong.")
            self.seq, self._hash = seq, stored

    def read(self, connection: Connection, through: int) -> Iterator[list[Record]]:
        """The stream's next events, a checked page at a time."""
        while self.seq < through:
            limit = min(BATCH_EVENTS, through - self.seq)
            records = read_page(connection, self.stream, self.seq, limit)
            if not records:
                following = stored_span(connection, self.stream, after=self.seq)
                raise self.missing(following.first - 1 if following else through)
            self.take(records)
            yield records

    def advance(self, connection: Connection, through: int) -> ChainEnd:
        for _ in self.read(connection, through):
            pass
        return self.end

    def missing(self, last: int) -> ProofError:
        verb = "is" if last == self.seq + 1 else "are"
        return ProofError(f"{self.stream}: {span_of(self.seq + 1, last)} {verb} missing.")


def stored_end(connection: Connection, stream: str, seq: int) -> ChainEnd | None:
    """The hash that the database claims for a position."""
    if seq == 0:
        return START
    found = stored_hashes(connection, [(stream, seq)]).get((stream, seq))
    return ChainEnd(seq, found.hex()) if found else None


def place_of(record: Record) -> str:
    about = f" of {quoted(record.topic)}" if record.topic else ""
    what = f"id {quoted(record.id)}, {quoted(record.type)[1:-1]}{about}"
    return f"{record.stream}: event {record.seq} ({what})"


def span_of(first: int, last: int) -> str:
    return f"event {first}" if first == last else f"events {first} to {last}"


def _out_of_place(record: Record) -> ProofError:
    return ProofError(f"{place_of(record)} is at a position that the chain does not have.")
