"""What each connection sets for itself, whatever the defaults of its server, database and role."""

from typing import Any

import psycopg

_Connection = psycopg.Connection[Any]

# Locking and then reading is sound only at read committed. A job holds its lock in a transaction
# that is idle, and a backup is one long statement, so no time limit applies, as in pg_dump.
# The path is narrowed to the book's schema: "$user" changes with the role, and a later schema's
# tables are other people's. A new book goes to the first schema.
_ALWAYS = """
    SET default_transaction_isolation = 'read committed'; SET TimeZone = 'UTC';
    SET DateStyle = 'ISO, MDY'; SET IntervalStyle = 'postgres'; SET bytea_output = 'hex';
    SET extra_float_digits = 1; SET standard_conforming_strings = on; SET array_nulls = on;
    SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;
    SELECT set_config('transaction_timeout', '0', false)
    WHERE current_setting('transaction_timeout', true) <> '0';
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') IN ('off', 'local');
    SELECT set_config('search_path', quote_ident(name), false) FROM (
        SELECT name FROM unnest(current_schemas(false)) WITH ORDINALITY AS path (name, place)
        ORDER BY to_regprocedure(quote_ident(name) || '.refuse_change()') IS NULL, place LIMIT 1
    ) AS chosen
"""
# From Postgres 16, a member of a role may still lack the right to become it.
MAY_BECOME = """pg_has_role(
    oid, CASE WHEN current_setting('server_version_num')::int < 160000 THEN 'MEMBER' ELSE 'SET' END
)"""
# Prepared plans outlive the statistics that they were made on. One made while the log was
# small would go on scanning it whole, so the planner is told to prefer indexes.
# The TCP settings free a stream's lock within half a minute if its holder's machine dies.
_FOR_THE_SERVICE = f"""
    SET jit = off; SET enable_seqscan = off; SET lock_timeout = '20s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SELECT set_config('role', rolname, false) FROM pg_roles
    WHERE rolname = 'pitbook_service' AND {MAY_BECOME}
      AND has_schema_privilege(oid, current_schema()::text, 'USAGE')
      AND has_table_privilege(oid, to_regclass('events'), 'INSERT')
"""


def set_up(connection: _Connection) -> None:
    connection.execute(_ALWAYS)


def set_up_for_service(connection: _Connection) -> None:
    """It steps down to the service's role, unless that role could not do the work."""
    connection.execute(f"{_ALWAYS}; {_FOR_THE_SERVICE}")
