"""What the watch remembers between its passes, and how far it has read each table."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
import structlog

from pitbook.alerts.stretches import Stretch
from pitbook.log.database import Connection, columns_of
from pitbook_domain.streams import name_of
from pitbook_domain.watch.floor import DealerWatch, FloorWatch, TableWatch

Watch = TypeVar("Watch", TableWatch, DealerWatch)

_write = msgspec.json.encode

_KEEP_TABLES = """
    INSERT INTO table_watches SELECT * FROM unnest(%s::text[], %s::bigint[], %s::bytea[])
    ON CONFLICT (stream) DO UPDATE SET seq = excluded.seq, state = excluded.state
"""
_KEEP_DEALERS = """
    INSERT INTO dealer_watches SELECT * FROM unnest(%s::text[], %s::bytea[])
    ON CONFLICT (dealer) DO UPDATE SET state = excluded.state
"""


def recall(connection: Connection) -> FloorWatch:
    """The whole floor, since each table and dealer is measured against all the others."""
    tables = connection.execute("SELECT stream, state FROM table_watches", binary=True)
    dealers = connection.execute("SELECT dealer, state FROM dealer_watches", binary=True)
    return FloorWatch(
        {name_of(stream): _read(state, TableWatch) for stream, state in tables},
        {dealer: _read(state, DealerWatch) for dealer, state in dealers},
    )


def keep(connection: Connection, watch: FloorWatch, seen: Sequence[Stretch]) -> None:
    tables = [
        (each.stream, each.through, _write(watch.tables.get(name_of(each.stream), TableWatch())))
        for each in seen
    ]
    connection.execute(_KEEP_TABLES, columns_of(tables))
    names = {played.setup.dealer for each in seen for played in each.rounds}
    if dealers := [(name, _write(watch.dealers[name])) for name in names if name]:
        connection.execute(_KEEP_DEALERS, columns_of(dealers))


def _read(state: bytes, kind: type[Watch]) -> Watch:
    """What another release wrote may not fit. Its streaks are then lost, but the watch goes on."""
    try:
        return msgspec.json.decode(state, type=kind)
    except msgspec.ValidationError as error:
        structlog.get_logger().warning("watch_restarted", cause=str(error))
        return kind()
