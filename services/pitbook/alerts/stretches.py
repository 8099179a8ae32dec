"""Reading what a table has played since the detectors last looked, in order of arrival."""

from bisect import bisect_left
from datetime import date, timedelta
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.positions import positions
from pitbook.log.projector import Consumer
from pitbook.log.reading import read_last_of_types, read_pages, read_types, topics_between
from pitbook.rounds import played as rounds
from pitbook.rounds.progress import PLAY
from pitbook.rounds.stored import read_day
from pitbook_domain.alerts.played import Played
from pitbook_domain.book_events import TableAmended, read_event
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import ChipsCounted, DropCounted, RoundRebuilt, ShoeShuffled, TableClosed
from pitbook_domain.round.view import Sheet
from pitbook_domain.streams import TABLE, name_of

# Change the version to have the detectors forget what they know, and read the whole book again.
DETECTORS = Consumer("detectors", "1")

STRETCH_EVENTS = 5000
# A round's payouts may follow its end, and so arrive in a later request. Until the table is this
# many rounds further on, or has been silent this long, one that lacks them is no dealer's error.
_GRACE_ROUNDS = 3
_GRACE_SECONDS = 10
_COUNTING = [type_of(kind) for kind in (ChipsCounted, TableClosed, DropCounted, TableAmended)]
_SHUFFLING = [type_of(ShoeShuffled)]


class UnreadTable(NamedTuple):
    stream: str
    read: int
    settled: int
    is_sending: bool

    @property
    def is_close(self) -> bool:
        return self.settled - self.read < 2 * STRETCH_EVENTS


class Stretch(NamedTuple):
    stream: str
    through: int
    rounds: list[Played]
    # The gaming days on which a count was made or corrected.
    counted: list[date]
    # The table has played far more than one stretch holds.
    has_more: bool = False


def unread_tables(connection: Connection) -> list[UnreadTable]:
    """Live tables come first, so that they never wait behind a long import."""
    read, sending = (
        positions(connection, DETECTORS.name),
        rounds.sending(connection, _GRACE_SECONDS),
    )
    tables = [
        UnreadTable(stream, read.get(stream, 0), settled, stream in sending)
        for stream, settled in positions(connection, PLAY).items()
        if stream.startswith(TABLE) and settled > read.get(stream, 0)
    ]
    # Most tables of a live floor have only gone on with one open round. They are left out.
    ends = [
        (table.stream, table.settled - 1, table.settled) for table in tables if table.is_sending
    ]
    latest = [(last.stream, last.topic) for last in read_pages(connection, ends) if last.topic]
    begun = rounds.starts_of_open(connection, latest)
    tables = [table for table in tables if begun.get(table.stream) != table.read + 1]
    return sorted(tables, key=lambda table: (not table.is_close, table.read, table.stream))


def is_read_through(connection: Connection, day: date) -> bool:
    """Whether all that is left to read is a long import's later days."""
    # The next day's rounds too, as a day's count may be sent among them.
    days = (day, day + timedelta(days=1))
    return not any(
        table.is_close or table.read < rounds.last_start(connection, table.stream, *days)
        for table in unread_tables(connection)
    )


def read_stretch(connection: Connection, table: UnreadTable) -> Stretch:
    through = table.settled if table.is_close else table.read + STRETCH_EVENTS
    begun = _read_rounds(connection, table.stream, table.read, through)
    for seq, played in begun[-_GRACE_ROUNDS:] if table.is_close else ():
        if played.sheet.status == "open" or (table.is_sending and _may_gain_events(played.sheet)):
            through = seq - 1
            break
    over = [played for seq, played in begun if seq <= through and played.sheet.status != "open"]
    counting = read_types(connection, table.stream, _COUNTING, table.read, through)
    events = [read_event(record.body, record.seq) for record in counting]
    days = [getattr(event, "day", None) or read_day(event.gaming_day) for event in events]
    return Stretch(table.stream, through, over, days, has_more=not table.is_close)


def _may_gain_events(sheet: Sheet) -> bool:
    return any(finding.code in ("mispaid", "incomplete") for finding in sheet.findings)


def _read_rounds(
    connection: Connection, stream: str, after: int, through: int
) -> list[tuple[int, Played]]:
    # By way of the log's key, so that settling need not keep an index for the detectors.
    named = topics_between(connection, stream, after, through)
    found = rounds.begun_after(connection, stream, list(named), after)
    if not found:
        return []
    records = read_last_of_types(connection, stream, _SHUFFLING, after + 1)
    records += read_types(connection, stream, _SHUFFLING, after, through)
    shuffles, table = [0, *(record.seq for record in records)], name_of(stream)
    shoeless = [seq for seq, _, _, setup, _ in found if records and setup.shoe is None]
    rebuilt = _rebuilt_among(connection, stream, shoeless)

    def shuffle_of(seq: int) -> int | None:
        return None if seq in rebuilt else shuffles[bisect_left(shuffles, seq) - 1] or None

    return [
        (seq, Played(table, day, at, shuffle_of(seq), setup, sheet))
        for seq, day, at, setup, sheet in found
    ]


def _rebuilt_among(connection: Connection, stream: str, firsts: list[int]) -> set[int]:
    """A round from a history took no card from the shoe that was in play when it was recorded."""
    spans = [(stream, seq - 1, seq) for seq in firsts]
    records = read_pages(connection, spans) if spans else []
    return {record.seq for record in records if record.type == type_of(RoundRebuilt)}
