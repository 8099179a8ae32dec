"""The detectors' state between passes: the tables `table_detectors` and `dealer_detectors`."""

from collections.abc import Sequence
from typing import TypeVar

import msgspec
import structlog

from pitbook.alerts.scales import with_scales
from pitbook.alerts.stretches import Stretch
from pitbook.log.database import Connection, columns_of
from pitbook_domain.alerts.floor import DealerDetector, FloorDetector, TableDetector
from pitbook_domain.streams import name_of

Detector = TypeVar("Detector", TableDetector, DealerDetector)

_write = msgspec.json.encode

_KEEP_TABLES = """
    INSERT INTO table_detectors SELECT * FROM unnest(%s::text[], %s::bytea[])
    ON CONFLICT (stream) DO UPDATE SET state = excluded.state
"""
_KEEP_DEALERS = """
    INSERT INTO dealer_detectors SELECT * FROM unnest(%s::text[], %s::bytea[])
    ON CONFLICT (dealer) DO UPDATE SET state = excluded.state
"""


def recall(connection: Connection) -> FloorDetector:
    """The whole floor, since each table and dealer is measured against all the others."""
    tables = connection.execute("SELECT stream, state FROM table_detectors", binary=True)
    dealers = connection.execute("SELECT dealer, state FROM dealer_detectors", binary=True)
    floor = FloorDetector(
        {name_of(stream): _read(state, TableDetector) for stream, state in tables},
        {dealer: _read(state, DealerDetector) for dealer, state in dealers},
    )
    _keep_dealers(connection, floor, _add_scales(connection, floor))
    return floor


def keep(connection: Connection, floor: FloorDetector, seen: Sequence[Stretch]) -> None:
    tables = [
        (each.stream, _write(floor.tables.get(name_of(each.stream), TableDetector())))
        for each in seen
    ]
    connection.execute(_KEEP_TABLES, columns_of(tables))
    dealers = (played.setup.dealer for each in seen for played in each.rounds)
    _keep_dealers(connection, floor, set(filter(None, dealers)))


def forget(connection: Connection) -> None:
    connection.execute("DELETE FROM table_detectors; DELETE FROM dealer_detectors")


def _keep_dealers(connection: Connection, floor: FloorDetector, names: set[str]) -> None:
    if dealers := [(name, _write(floor.dealers[name])) for name in names]:
        connection.execute(_KEEP_DEALERS, columns_of(dealers))


def _add_scales(connection: Connection, floor: FloorDetector) -> set[str]:
    """A dealer's next table may count in other decimals. Gives the dealers whose sums had none."""
    changed = set()
    for name, dealer in floor.dealers.items():
        for suspicion in dealer.overpayments.players.values():
            for streak in suspicion.streaks.values():
                if streak.amounts and not streak.decimals:
                    streak.decimals = with_scales(connection, streak.amounts, {}, [*streak.parts])
                    changed.add(name)
    return changed


def _read(state: bytes, kind: type[Detector]) -> Detector:
    """What another release wrote may not fit. Its streaks are then lost, but detecting goes on."""
    try:
        return msgspec.json.decode(state, type=kind)
    except msgspec.ValidationError as error:
        structlog.get_logger().warning("detector_restarted", cause=str(error))
        return kind()
