"""Players who bought in, or cashed out, more than the threshold over all tables and cages."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from pitbook.compliance.cutting.rows import row_of
from pitbook.compliance.document.sections import LARGE_CASH, Row
from pitbook.compliance.thresholds import Thresholds
from pitbook.log.database import Connection
from pitbook.rounds.dossiers import read_outside_events
from pitbook_domain.book_events import Insert, Replace, TableAmended
from pitbook_domain.events import ChipsBought, ChipsCashed, Event
from pitbook_domain.money import minor

_EVENTS_READ = 20_000
_STREAMS = """
    SELECT stream, first_seq, last_seq, checkpoints.seq, tables.currency
    FROM day_marks JOIN checkpoints USING (stream) LEFT JOIN tables USING (stream) WHERE day = %s
"""


def large_cash(connection: Connection, day: date, thresholds: Thresholds) -> Iterator[Row]:
    bought: Counter[tuple[str, str]] = Counter()
    cashed: Counter[tuple[str, str]] = Counter()
    for stream, first, last, settled, currency in connection.execute(_STREAMS, (day,)).fetchall():
        for event in _as_amended(connection, stream, first, last, settled):
            if (
                isinstance(event, ChipsBought | ChipsCashed)
                and event.player is not None
                and event.gaming_day == day.isoformat()
                and event.tender in thresholds.tenders
            ):
                side = bought if isinstance(event, ChipsBought) else cashed
                side[event.player, event.currency or currency] += minor(event.amount)
    for key in sorted({*bought, *cashed}):
        sums = {"cash_in": bought[key], "cash_out": cashed[key]}
        row = row_of(LARGE_CASH, {"player": key[0], "currency": key[1], **sums})
        if any(thresholds.is_large_cash(Decimal(row[side])) for side in sums):
            yield row


def _as_amended(
    connection: Connection, stream: str, first: int, last: int, settled: int
) -> Iterator[Event]:
    """The exchanges between two positions, and whatever amendments put in or in their place.

    Only that stretch of the stream is read, so a day costs the same in a book of any age.
    """
    amended: dict[str, Event | None] = {}
    for amendment in read_outside_events(connection, stream, ["table_amended"], through=settled):
        for change in amendment.changes if isinstance(amendment, TableAmended) else ():
            if isinstance(change, Insert):
                amended[change.inserted.id] = change.inserted
            else:
                amended[change.event] = change.corrected if isinstance(change, Replace) else None
    for after in range(first - 1, last, _EVENTS_READ):
        through = min(after + _EVENTS_READ, last)
        sent = read_outside_events(
            connection, stream, ["chips_bought", "chips_cashed"], after, through
        )
        yield from (event for event in sent if event.id not in amended)
    yield from filter(None, amended.values())
