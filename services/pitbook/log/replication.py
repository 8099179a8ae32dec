"""A server that takes no writes, and one whose commits wait for a synchronous standby."""

from typing import Any

import psycopg

_Connection = psycopg.Connection[Any]

STANDBY_AWAY = "Postgres waits for its synchronous standby."
_LONG_WAIT_SECONDS = 2

_HAS_STANDBY = """
    SELECT WHERE current_setting('synchronous_standby_names') <> ''
             AND current_setting('transaction_read_only') = 'off'
"""
_WAITING = """
    SELECT FROM pg_stat_activity
    WHERE wait_event = 'SyncRep' AND query_start < clock_timestamp() - make_interval(secs => %s)
"""


class ReadOnlyError(psycopg.OperationalError):
    """An outage like any other: it ends with a failover, or when an administrator says so."""


class StandbyAwayError(psycopg.OperationalError):
    """Commits wait, and none can be acknowledged."""


def is_read_only(connection: _Connection) -> bool:
    return connection.execute("SHOW transaction_read_only").fetchone() == ("on",)


def wait_for_standby(connection: _Connection) -> None:
    """Return once a synchronous standby, if one is named, has all that this server has.

    After a crash a primary shows commits that never reached its standby. A retry would be told
    that its events are duplicates, and a failover would then lose them. Only a commit that has
    written waits, so this one writes an empty message.
    """
    if connection.execute(_HAS_STANDBY).rowcount:
        connection.execute("SELECT pg_logical_emit_message(true, 'pitbook', '')")


def is_standby_away(connection: _Connection) -> bool:
    return bool(connection.execute(_WAITING, (_LONG_WAIT_SECONDS,)).rowcount)
