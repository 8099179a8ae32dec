"""Packing indexes tightly again, while the service runs.

An index that starts with the stream grows in its middle, at each stream's end. Postgres splits a
page there into halves, and the earlier half never gains another entry. Built anew, it is full.
"""

from collections.abc import Iterator

from psycopg import sql

from pitbook.log.database import Connection
from pitbook_migrations.tables import TABLES

# Smallest first, so that each frees room for the copy of the next.
_INDEXES = """
    SELECT relname, indisvalid FROM pg_index JOIN pg_class ON oid = indexrelid
    WHERE indrelid = ANY(ARRAY(SELECT to_regclass(name) FROM unnest(%s::text[]) AS name))
      AND (pg_relation_size(oid) >= %s OR NOT indisvalid)
    ORDER BY indisvalid, pg_relation_size(oid)
"""
_SIZE = "SELECT pg_relation_size(quote_ident(%s))"
_WORTH_IT_BYTES = 128 * 1024


def compact(owner: Connection) -> Iterator[int]:
    """Gives the bytes that each index has freed. Call it outside any transaction."""
    for name, is_valid in owner.execute(_INDEXES, (list(TABLES), _WORTH_IT_BYTES)).fetchall():
        index, before = sql.Identifier(name), _size(owner, name)
        if is_valid:
            owner.execute(sql.SQL("REINDEX INDEX CONCURRENTLY {}").format(index))
            yield before - _size(owner, name)
        elif name.rstrip("0123456789").endswith(("_ccnew", "_ccold")):
            # What a run that was interrupted has left.
            owner.execute(sql.SQL("DROP INDEX CONCURRENTLY {}").format(index))
            yield before


def _size(owner: Connection, index: str) -> int:
    return int(owner.execute(_SIZE, (index,)).fetchall()[0][0])
