"""Connections to Postgres, under the service's role."""

import select
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from typing import Any, TypeVar

import psycopg
from psycopg import sql
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg_pool import ConnectionPool, PoolTimeout

Connection = psycopg.Connection[tuple[Any, ...]]
Row = TypeVar("Row", bound=tuple[Any, ...])
# Names, or names with their SQL types. Rows then travel in binary, at half the cost.
Columns = Sequence[str] | Mapping[str, str]

SERVICE_ROLE = "pitbook_service"
WAIT_SECONDS = 3
_PATIENCE_SECONDS = 0.1
# A server whose machine has vanished is given up within half a minute.
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 5, "keepalives_count": 3}

# Prepared plans outlive the statistics that they were made on. One made while the log was
# small would go on scanning it whole, so the planner is told to prefer indexes.
# The TCP settings free a stream's lock within half a minute if its holder's machine dies.
_SESSION = """
    SET TimeZone = 'UTC'; SET jit = off; SET enable_seqscan = off; SET lock_timeout = '20s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off';
    SELECT set_config('role', rolname, false) FROM pg_roles
    WHERE rolname = 'pitbook_service' AND pg_has_role(oid, 'MEMBER')
"""


class _WholeNumberLoader(Loader):
    """Money is `numeric`, which cannot overflow, and comes back as `int`."""

    def load(self, data: Buffer) -> int | Decimal:
        try:
            return int(data)
        except ValueError:
            return Decimal(bytes(data).decode())


def connect(url: str) -> Connection:
    """One connection with the rights that the URL gives."""
    connection = psycopg.connect(url, autocommit=True, connect_timeout=WAIT_SECONDS)
    connection.adapters.register_loader("numeric", _WholeNumberLoader)
    return connection


def open_pool(url: str, size: int) -> ConnectionPool[Connection]:
    return ConnectionPool(
        _as_service(url),
        kwargs={"autocommit": True, "connect_timeout": WAIT_SECONDS, **_KEEPALIVES},
        configure=_configure,
        min_size=0,
        max_size=size,
        timeout=WAIT_SECONDS,
        # Give up early: the next request tries again, so an outage ends when Postgres is back.
        reconnect_timeout=2,
        open=True,
    )


@contextmanager
def borrow(pool: ConnectionPool[Connection]) -> Iterator[Connection]:
    connection = _take(pool)
    while _was_dropped(connection):
        connection.close()
        pool.putconn(connection)
        connection = _take(pool)
    try:
        yield connection
    finally:
        pool.putconn(connection)


def database_now(connection: Connection) -> datetime:
    """The one clock that every machine shares."""
    now: datetime = connection.execute("SELECT clock_timestamp()").fetchall()[0][0]
    return now


def copy_rows(
    connection: Connection, table: str, columns: Columns, rows: Iterable[Sequence[object]]
) -> None:
    types = list(columns.values()) if isinstance(columns, Mapping) else None
    statement = sql.SQL("COPY {} ({}) FROM STDIN (FORMAT {})").format(
        sql.Identifier(table),
        sql.SQL(", ").join(map(sql.Identifier, columns)),
        sql.SQL("BINARY" if types else "TEXT"),
    )
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        if types:
            copy.set_types(types)
        for row in rows:
            copy.write_row(row)


def sync_rows(
    connection: Connection,
    table: str,
    columns: Columns,
    held: Iterable[tuple[Any, ...]],
    wanted: Sequence[Row],
) -> tuple[Sequence[Row], list[tuple[Any, ...]]]:
    """Turn rows `held` (each `ctid`, then the columns) into `wanted`, touching only what differs.

    Gives the rows added and the rows removed.
    """
    stale = {row[1:]: row[0] for row in held}
    added = [row for row in wanted if stale.pop(row, None) is None] if stale else wanted
    if stale:
        delete = sql.SQL("DELETE FROM {} WHERE ctid = ANY(%s::tid[])").format(sql.Identifier(table))
        connection.execute(delete, (list(stale.values()),))
    if added:
        copy_rows(connection, table, columns, added)
    return added, list(stale)


def columns_of(rows: Iterable[Sequence[object]]) -> list[list[Any]]:
    """Rows turned into one list for each column, as `unnest` takes them."""
    return [list(column) for column in zip(*rows, strict=True)]


def _take(pool: ConnectionPool[Connection]) -> Connection:
    try:
        return pool.getconn(timeout=_PATIENCE_SECONDS)
    except PoolTimeout:
        # The pool cannot say whether it is busy or Postgres is down. This fails at once if down.
        connect(str(pool.conninfo)).close()
        return pool.getconn()


def _configure(connection: Connection) -> None:
    connection.adapters.register_loader("numeric", _WholeNumberLoader)
    connection.execute(_SESSION)


def _as_service(url: str) -> str:
    """On a local socket, sign in as the service, which cannot take the owner's rights back."""
    if str(conninfo_to_dict(url).get("host", "")).startswith("/"):
        service_url = make_conninfo(url, user=SERVICE_ROLE)
        with suppress(psycopg.OperationalError), connect(service_url):
            return service_url
    return url


def _was_dropped(connection: Connection) -> bool:
    """An idle connection has nothing to read, unless the server has said goodbye."""
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    return bool(poll.poll(0))
