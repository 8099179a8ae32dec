"""What the watch remembers between its passes, and how far it has read each table."""

from collections.abc import Sequence

import msgspec

from pitbook.alerts.stretches import Stretch
from pitbook.log.database import Connection, columns_of
from pitbook_domain.streams import name_of
from pitbook_domain.watch.floor import DealerWatch, FloorWatch, TableWatch

_read_table = msgspec.json.Decoder(TableWatch).decode
_read_dealer = msgspec.json.Decoder(DealerWatch).decode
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
        {name_of(stream): _read_table(state) for stream, state in tables},
        {dealer: _read_dealer(state) for dealer, state in dealers},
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
