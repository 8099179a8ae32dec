"""Recording what a cashier keys in: fills, credits, counts, the drop, buy-ins and cash-outs."""

from contextlib import suppress
from datetime import UTC, datetime

import msgspec

from pitbook.access.users import User
from pitbook.errors import NotFoundError
from pitbook.log.book import Book
from pitbook.log.reading import read_ids
from pitbook.recording.service import record_values
from pitbook.rounds.logged import events_of, read_station
from pitbook_domain.catalogue import Fields
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import cage_stream, table_stream


def key_in(book: Book, user: User, event: Fields, at: datetime | None = None) -> str:
    """Record one event outside rounds, by default as of now. Gives its stream."""
    stream = cage_stream(event["cage"]) if "cage" in event else table_stream(event["table"])
    with book.connection() as connection:
        # A form that is sent twice must be the same event twice, whatever the clock now says.
        first = events_of(read_ids(connection, stream, [event["id"]]))
    at = at or (first[0].at if first else datetime.now(UTC))
    if event["type"] == "table_opened":
        event = event | _as_it_stands(book, event["table"])
    record_values(book, user, [event | {"at": write_time(at)}])
    return stream


def _as_it_stands(book: Book, table: str) -> Fields:
    """An opening states a table afresh, so it must repeat the rules. A new table has no feed."""
    with suppress(NotFoundError), book.connection() as connection:
        station = read_station(connection, table)
        setup = station.setup
        return {
            "currency": setup.currency,
            "rules": msgspec.to_builtins(setup.rules),
            "payouts": setup.payouts,
            "tracked": station.is_tracked,
            "shared": setup.shared,
            **({"dealer": setup.dealer} if setup.dealer and station.is_open else {}),
        }
    return {"tracked": False}
