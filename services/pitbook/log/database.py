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
from psycopg.types.array import ListDumper
from psycopg_pool import ConnectionPool, PoolTimeout

from pitbook.log import replication, sessions

Connection = psycopg.Connection[tuple[Any, ...]]
Row = TypeVar("Row", bound=tuple[Any, ...])
# Names, or names with their SQL types. Rows then travel in binary, at half the cost.
Columns = Sequence[str] | Mapping[str, str]

SERVICE_ROLE = "pitbook_service"
WAIT_SECONDS = 3
_PATIENCE_SECONDS = 0.1
# A server whose machine has vanished is given up within half a minute.
_KEEPALIVES = {
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 25_000,
}
_BOOK = "SELECT log::oid FROM to_regclass('events') AS log WHERE has_table_privilege(log, 'INSERT')"


class _WholeNumberLoader(Loader):
    """Money is `numeric`, which cannot overflow, and comes back as `int`."""

    def load(self, data: Buffer) -> int | Decimal:
        try:
            return int(data)
        except ValueError:
            return Decimal(bytes(data).decode())


class _ListDumper(ListDumper):
    """A list of text is quoted in one go. A batch sends thousands of names so."""

    def dump(self, obj: list[Any]) -> Buffer | None:
        if set(map(type, obj)) != {str} or (text := "\0".join(obj)).count("\0") >= len(obj):
            return super().dump(obj)
        quoted = text.replace("\\", "\\\\").replace('"', '\\"').replace("\0", '","')
        return f'{{"{quoted}"}}'.encode()


def dial(url: str) -> Connection:
    """A connection on which nothing has been set, for a question about the server itself."""
    return psycopg.connect(url, **_options(url))


def connect(url: str) -> Connection:
    """One connection with the rights that the URL gives."""
    connection = dial(url)
    connection.adapters.register_loader("numeric", _WholeNumberLoader)
    try:
        sessions.set_up(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def open_pool(url: str, size: int) -> ConnectionPool[Connection]:
    return ConnectionPool(
        _as_service(url),
        kwargs=_options(url) | _KEEPALIVES,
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
    except psycopg.errors.ReadOnlySqlTransaction as error:
        if not replication.is_read_only(connection):
            raise  # Our own transaction was read-only, which is no outage.
        connection.close()  # The next one looks for the primary again.
        raise replication.ReadOnlyError("Postgres is read-only.") from error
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
        dial(str(pool.conninfo)).close()
    try:
        return pool.getconn()
    except PoolTimeout:
        with dial(str(pool.conninfo)) as probe:
            if replication.is_standby_away(probe):
                raise replication.StandbyAwayError(replication.STANDBY_AWAY) from None
        raise


def _options(url: str) -> dict[str, Any]:
    options = {"autocommit": True, "connect_timeout": WAIT_SECONDS, "client_encoding": "UTF8"}
    given = conninfo_to_dict(url)
    if "," in str(given.get("host")) and "target_session_attrs" not in given:
        options["target_session_attrs"] = "read-write"
    return options


def _configure(connection: Connection) -> None:
    connection.adapters.register_loader("numeric", _WholeNumberLoader)
    connection.adapters.register_dumper(list, _ListDumper)
    sessions.set_up_for_service(connection)
    replication.wait_for_standby(connection)


def _as_service(url: str) -> str:
    """On a local socket, sign in as the service, which cannot take the owner's rights back."""
    if str(conninfo_to_dict(url).get("host", "")).startswith("/"):
        service_url = make_conninfo(url, user=SERVICE_ROLE)
        # The owner's role may have a search path of its own, and so another book.
        with suppress(psycopg.OperationalError):
            if _book_at(service_url) == _book_at(url):
                return service_url
    return url


def _book_at(url: str) -> object:
    with connect(url) as connection:
        return connection.execute(_BOOK).fetchone()


def _was_dropped(connection: Connection) -> bool:
    """An idle connection has nothing to read, unless the server has said goodbye."""
    poll = select.poll()
    poll.register(connection.fileno(), select.POLLIN)
    return bool(poll.poll(0))
