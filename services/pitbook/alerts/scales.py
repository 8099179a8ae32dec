"""The scale of amounts that name only their currency, as those of the first release's alerts do."""

from collections.abc import Iterable, Mapping

from pitbook.log.database import Connection
from pitbook.log.reading import read_firsts
from pitbook.recording.histories import read_unit
from pitbook_domain.streams import TABLE, table_stream


def with_scales(
    connection: Connection, currencies: Iterable[str], known: Mapping[str, int], tables: list[str]
) -> dict[str, int]:
    """`known`, and the other currencies' decimals: those of the first of `tables` that has them.

    With no tables given, it is the book's first table in that currency.
    """
    decimals, wanted = dict(known), set(currencies) - known.keys()
    if not wanted:
        return decimals
    streams = [table_stream(table) for table in tables]
    for stream in streams or [record.stream for record in read_firsts(connection, [TABLE])]:
        unit = read_unit(connection, stream)
        if unit and unit.code in wanted:
            decimals.setdefault(unit.code, unit.decimals)
        if wanted <= decimals.keys():
            break
    return decimals
