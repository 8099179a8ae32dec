"""Temporary tables that stand in front of the projections, for a replay to be compared with."""

import json
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from psycopg import sql

from pitbook.log.database import Connection
from pitbook.log.service_role import require_temporary_tables

_SHOWN_COLUMNS = 8
_CANDIDATE_ROWS = 200

# Projectors look rows up by stream. Indexes that serve only readers would slow the replay.
_READERS_INDEXES = """
    SELECT indexrelid::regclass::text
    FROM pg_index JOIN pg_class ON oid = indrelid
    JOIN pg_attribute ON attrelid = indrelid AND attname = 'stream'
    WHERE relnamespace = pg_my_temp_schema() AND NOT indisunique AND indkey[0] <> attnum
"""
# A sum does not depend on order, and takes no memory. The salt keeps anyone from aiming for it.
_SUMS = sql.SQL("""
    SELECT stream, count(*),
           sum(hashtextextended(encode(sha256(%s || record_send(each)), 'hex') COLLATE "C", 0))
    FROM {} AS each WHERE stream = ANY(%s) GROUP BY stream
""")
_ONLY_IN_FIRST = sql.SQL("""
    SELECT row_to_json(each)::text FROM {} AS each WHERE stream = %(stream)s
    EXCEPT ALL SELECT row_to_json(each)::text FROM {} AS each WHERE stream = %(stream)s
    ORDER BY 1 LIMIT %(limit)s
""")

_Row = dict[str, Any]


class Shadows:
    """Use a connection of its own: statements prepared earlier would still see the real tables."""

    def __init__(self, connection: Connection, tables: Iterable[str]) -> None:
        require_temporary_tables(connection)
        self._connection = connection
        self._tables = sorted(set(tables))
        self._schema = connection.execute("SELECT current_schema()").fetchall()[0][0]
        for table in self._tables:
            create = sql.SQL("CREATE TEMPORARY TABLE {} (LIKE {} INCLUDING ALL) ON COMMIT DROP")
            connection.execute(create.format(sql.Identifier(table), self._real(table)))
        for (index,) in connection.execute(_READERS_INDEXES).fetchall():
            connection.execute(f"DROP INDEX {index}")
        # From here on only temporary tables can be written, whatever a projector tries.
        connection.execute("SET TRANSACTION READ ONLY")

    def differences(self, streams: Sequence[str]) -> Iterator[str]:
        salt = secrets.token_bytes(16)
        for table in self._tables:
            real, replayed = (
                set(self._connection.execute(_SUMS.format(name), (salt, list(streams))))
                for name in (self._real(table), _shadow(table))
            )
            for stream in sorted({row[0] for row in real ^ replayed}):
                yield f"{stream}: the projection `{table}` {self._difference(table, stream)}."

    def _difference(self, table: str, stream: str) -> str:
        real, shadow = self._real(table), _shadow(table)
        held = self._only_in(real, shadow, stream)
        wanted = self._only_in(shadow, real, stream)
        if not held:
            return f"lacks the row ({_shown(wanted[0])})" if wanted else "differs from the log"
        row = held[0]
        if not wanted:
            return f"has a row that the log does not give ({_shown(row)})"
        nearest = max(wanted, key=lambda other: sum(row[name] == other[name] for name in row))
        changed = [name for name in row if row[name] != nearest[name]]
        same = {name: value for name, value in row.items() if name not in changed}
        has, gives = (_shown({name: each[name] for name in changed}) for each in (row, nearest))
        return f"has {has} where the log gives {gives}, in the row ({_shown(same)})"

    def _only_in(self, first: sql.Identifier, second: sql.Identifier, stream: str) -> list[_Row]:
        query = _ONLY_IN_FIRST.format(first, second)
        found = self._connection.execute(query, {"stream": stream, "limit": _CANDIDATE_ROWS})
        return [json.loads(row) for (row,) in found]

    def _real(self, table: str) -> sql.Identifier:
        return sql.Identifier(self._schema, table)


def _shadow(table: str) -> sql.Identifier:
    return sql.Identifier("pg_temp", table)


def _shown(row: _Row) -> str:
    """What names a row comes first. Binary columns are not shown: one may hold a face-down card."""
    names = sorted(row, key=lambda name: name not in ("round", "id", "name", "event", "account"))
    values = (
        f"{name} …" if str(row[name]).startswith("\\x") else f"{name} {json.dumps(row[name])[:80]}"
        for name in names
        if name != "stream"
    )
    return ", ".join(list(values)[:_SHOWN_COLUMNS])
