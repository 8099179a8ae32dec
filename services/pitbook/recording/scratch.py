"""A throwaway book on disk, in which a file of any size is checked whole before any is kept."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime

import msgspec

from pitbook.recording.service import entry_of
from pitbook.temporary import temporary_folder
from pitbook_domain.admission.body import Row
from pitbook_domain.admission.history import History
from pitbook_domain.book_events import read_event
from pitbook_domain.events import Event, RoundEvent

_SCHEMA = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY, row INTEGER, stream TEXT, id TEXT, round TEXT, body BLOB
    );
    CREATE INDEX events_id ON events (stream, id);
    CREATE INDEX events_round ON events (stream, round) WHERE round IS NOT NULL;
    CREATE TABLE rounds (
        stream TEXT, round TEXT, size INTEGER, ended_at TEXT, PRIMARY KEY (stream, round)
    ) WITHOUT ROWID;
    CREATE TABLE alike (digest TEXT PRIMARY KEY, seen INTEGER) WITHOUT ROWID;
    CREATE TABLE origins (
        seq INTEGER PRIMARY KEY, stream TEXT, round TEXT, origin BLOB, UNIQUE (stream, round)
    );
"""
_IN = "IN (SELECT value FROM json_each(?))"


@contextmanager
def open_scratch() -> Iterator["Scratch"]:
    with (
        temporary_folder() as folder,
        closing(sqlite3.connect(folder / "scratch")) as database,
    ):
        database.executescript(_SCHEMA)
        yield Scratch(database)


class Scratch:
    """Its positions run over all streams, which keeps each stream's order."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.streams: set[str] = set()
        self.size = 0

    def extend_history(self, stream: str, rows: Sequence[Row], history: History) -> None:
        """Add what is kept here to what the real book holds."""
        if stream not in self.streams:
            return
        history.awaits_opening = False
        ids = [name for _, event in rows for name in (event.id, event.after) if name]
        query = f"SELECT id, body FROM events WHERE stream = ? AND id {_IN}"
        for name, body in self._database.execute(query, (stream, _listed(ids))):
            history.events[name] = read_event(body, 0)
        rounds = {event.round for _, event in rows if isinstance(event, RoundEvent)}
        query = f"SELECT round, size, ended_at FROM rounds WHERE stream = ? AND round {_IN}"
        for round, size, ended_at in self._database.execute(query, (stream, _listed(rounds))):
            history.round_sizes[round] = size
            if ended_at:
                history.round_ends[round] = datetime.fromisoformat(ended_at)

    def keep_rounds(self, stream: str, history: History) -> None:
        ends = {round: at.isoformat() for round, at in history.round_ends.items()}
        self._database.executemany(
            "INSERT OR REPLACE INTO rounds VALUES (?, ?, ?, ?)",
            ((stream, round, size, ends.get(round)) for round, size in history.round_sizes.items()),
        )

    def keep_events(self, events: Sequence[tuple[int, str, Event]]) -> None:
        """Each with its row and its stream, in the file's order."""
        entries = ((row, stream, entry_of(event)) for row, stream, event in events)
        self._database.executemany(
            "INSERT INTO events (row, stream, id, round, body) VALUES (?, ?, ?, ?, ?)",
            ((row, stream, name, round, body) for row, stream, (name, _, round, body) in entries),
        )
        self.streams.update(stream for _, stream, _ in events)
        self.size += len(events)

    def batches(self, size: int) -> Iterator[list[tuple[int, int, str, bytes]]]:
        """Every event's position, row, stream and body."""
        query = "SELECT seq, row, stream, body FROM events WHERE seq > ? AND seq <= ? ORDER BY seq"
        for after in range(0, self.size, size):
            yield self._database.execute(query, (after, after + size)).fetchall()

    def round_events(self, stream: str, round: str, before: int) -> list[RoundEvent]:
        query = "SELECT body, seq FROM events WHERE stream = ? AND round = ? AND +seq < ?"
        found = self._database.execute(query, (stream, round, before))
        events = sorted((read_event(*row) for row in found), key=lambda event: event.seq)
        return [event for event in events if isinstance(event, RoundEvent)]

    def count_alike(self, digest: str) -> int:
        """How many rows with this content came before, in this file."""
        self._database.execute(
            "INSERT INTO alike VALUES (?, 0) ON CONFLICT (digest) DO UPDATE SET seen = seen + 1",
            (digest,),
        )
        query = "SELECT seen FROM alike WHERE digest = ?"
        return int(self._database.execute(query, (digest,)).fetchone()[0])

    def start_file(self) -> None:
        self._database.execute("DELETE FROM alike")

    def keep_origins(self, origins: Iterable[tuple[int, str, str, bytes]]) -> None:
        self._database.executemany("INSERT OR REPLACE INTO origins VALUES (?, ?, ?, ?)", origins)

    def origin(self, stream: str, round: str) -> bytes | None:
        query = "SELECT origin FROM origins WHERE stream = ? AND round = ?"
        row = self._database.execute(query, (stream, round)).fetchone()
        return row[0] if row else None

    def origins(self) -> Iterable[tuple[str, str, bytes]]:
        """Each round's stream, id and origin, in the order in which they began."""
        return self._database.execute("SELECT stream, round, origin FROM origins ORDER BY seq")


def _listed(names: Iterable[str]) -> str:
    return msgspec.json.encode(list(names)).decode()
