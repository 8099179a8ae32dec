"""The rights of the service's role, which an administrator may have made before or after us."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import psycopg

from pitbook.errors import ForbiddenError
from pitbook.log.database import SERVICE_ROLE, Connection, connect
from pitbook.log.sessions import MAY_BECOME
from pitbook_migrations.tables import TABLES

# As the migrations grant them where the role is there in time.
_USUAL_RIGHTS = "SELECT, INSERT, UPDATE, DELETE"
_RIGHTS = {
    "alembic_version": "SELECT",
    "events": "SELECT, INSERT",
    "seals": "SELECT, INSERT",
    "streams": "SELECT, INSERT, UPDATE",
    "blobs": "SELECT, INSERT, UPDATE (salt)",
    "blob_parts": "SELECT, INSERT, DELETE",
}
_AS_OWNER = "Pitbook works with the owner's rights, so only a trigger guards the log"
_NO_VERIFY = "`verify` needs temporary tables"

_NAMES = """
    SELECT quote_ident(current_user), quote_ident(current_database()), quote_ident(current_schema())
"""
_HELD = f"""
    SELECT {MAY_BECOME}, has_schema_privilege(oid, current_schema()::text, 'USAGE'),
           has_database_privilege(oid, current_database()::text, 'TEMPORARY'),
           ARRAY(SELECT name FROM unnest(%s::text[]) AS name
                 WHERE NOT has_table_privilege(pg_roles.oid, to_regclass(name), 'SELECT'))
    FROM pg_roles WHERE rolname = '{SERVICE_ROLE}'
"""


class _Lack(NamedTuple):
    effect: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.effect}. Have the database's administrator run: {self.remedy}"


def equip(owner: Connection) -> None:
    """Grant what is missing, as far as the owner may."""
    tried: set[_Lack] = set()
    # A role that has just been made lacks more.
    while lacks := [lack for lack in _lacks(owner) if lack not in tried]:
        tried.update(lacks)
        for lack in lacks:
            with suppress(psycopg.ProgrammingError, psycopg.InternalError, psycopg.IntegrityError):
                owner.execute(lack.remedy)


def missing_rights(url: str) -> list[str]:
    """A sentence for each that `equip` could not grant: what it costs, and how to grant it."""
    with connect(url) as connection:
        return [str(lack) for lack in _lacks(connection)]


def require_temporary_tables(connection: Connection) -> None:
    query = "SELECT WHERE has_database_privilege(current_database()::text, 'TEMPORARY')"
    if not connection.execute(query).rowcount:
        ((user, database, _),) = connection.execute(_NAMES)
        raise ForbiddenError(str(_no_temporary_tables(database, user)))


def _lacks(connection: Connection) -> Iterator[_Lack]:
    ((user, database, schema),) = connection.execute(_NAMES)
    held = connection.execute(_HELD, (list(TABLES),)).fetchone()
    if held is None:
        yield _Lack(_AS_OWNER, f"CREATE ROLE {SERVICE_ROLE} LOGIN; GRANT {SERVICE_ROLE} TO {user}")
        return
    may_become, may_use_schema, may_make_temporary, closed_tables = held
    if not may_become:
        option = " WITH SET TRUE" if connection.info.server_version >= 160_000 else ""
        yield _Lack(_AS_OWNER, f"GRANT {SERVICE_ROLE} TO {user}{option}")
    if not may_use_schema:
        yield _Lack(_AS_OWNER, f"GRANT USAGE ON SCHEMA {schema} TO {SERVICE_ROLE}")
    if not may_make_temporary:
        yield _no_temporary_tables(database, SERVICE_ROLE)
    if closed_tables:
        grants = (
            f"GRANT {_RIGHTS.get(table, _USUAL_RIGHTS)} ON {schema}.{table} TO {SERVICE_ROLE}"
            for table in closed_tables
        )
        effect = f"The role {SERVICE_ROLE} lacks rights that `pitbook migrate` gives, as the owner"
        yield _Lack(effect, "; ".join(grants))


def _no_temporary_tables(database: str, role: str) -> _Lack:
    return _Lack(_NO_VERIFY, f"GRANT TEMPORARY ON DATABASE {database} TO {role}")
