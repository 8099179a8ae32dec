"""Bringing a database's schema up to this release."""

import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

import pitbook_migrations.versions
from pitbook.errors import InvalidError, UnavailableError
from pitbook.log.database import Connection, connect
from pitbook.log.requirements import check_server
from pitbook.log.service_role import equip

_NAME_A_SCHEMA = "add options=-csearch_path%3DNAME to PITBOOK_DATABASE_URL"
_OWN_SCHEMA = f"Give Pitbook a database of its own, or a schema: {_NAME_A_SCHEMA}."
_SCHEMAS_WITH_BOOKS = """
    SELECT string_agg(pronamespace::regnamespace::text, ', ') FROM pg_proc
    WHERE proname = 'refuse_change' AND pronamespace::regnamespace::text
          IS DISTINCT FROM quote_ident(current_schema())
"""


def migrate(url: str) -> bool:
    """Apply what is missing, in one transaction. False if nothing was."""
    with reach(url) as owner:
        is_behind = not _is_current(owner)
        if is_behind:
            _upgrade(url)
        equip(owner)
    return is_behind


def is_current(url: str) -> bool:
    with reach(url) as connection:
        return _is_current(connection)


def where_else(url: str) -> str:
    """A sentence on the books in the database's other schemas, if there are any."""
    with connect(url) as connection:
        ((schemas,),) = connection.execute(_SCHEMAS_WITH_BOOKS)
    return f"For the book in the schema {schemas}, {_NAME_A_SCHEMA}." if schemas else ""


def schema_of(connection: Connection) -> str:
    """The last migration that this database has had."""
    return str(connection.execute("SELECT version_num FROM alembic_version").fetchall()[0][0])


def reach(url: str) -> Connection:
    """Connect to a database that is fit for a book, or say in one line why not."""
    with _without_the_password():
        check_server(url)
        return connect(url)


@contextmanager
def _without_the_password() -> Iterator[None]:
    try:
        yield
    except psycopg.OperationalError as error:
        cause = str(error).splitlines()[0].removeprefix("connection failed: ")
        raise UnavailableError(f"Cannot reach the database: {cause}") from None
    except psycopg.ProgrammingError as error:
        if error.sqlstate:
            raise
        raise InvalidError("PITBOOK_DATABASE_URL is no postgresql:// URL.") from None


def _is_current(connection: Connection) -> bool:
    known = sorted(m.name[:4] for m in pkgutil.iter_modules(pitbook_migrations.versions.__path__))
    try:
        found = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    except errors.UndefinedTable:
        return False
    if found and not re.fullmatch(r"\d{4}", found[0]):
        raise InvalidError(f"The table alembic_version is another program's. {_OWN_SCHEMA}")
    if found and found[0] not in known:
        raise InvalidError(f"This book is of a later release (schema {found[0]}). Upgrade Pitbook.")
    return found == (known[-1],)


def _upgrade(url: str) -> None:
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config
    from sqlalchemy.exc import DBAPIError

    config = Config()
    config.set_main_option("script_location", "pitbook_migrations:")
    with connect(url) as owner:
        config.attributes["connection"] = owner
        try:
            command.upgrade(config, "head")
        except DBAPIError as error:
            raise _refusal(error.orig or error) from None


def _refusal(error: BaseException) -> BaseException:
    match error:
        case errors.DuplicateTable() | errors.DuplicateFunction() | errors.DuplicateObject():
            advice = _OWN_SCHEMA
        case errors.InvalidSchemaName():
            advice = "Make the schema that search_path names, and let this user use it."
        case errors.InsufficientPrivilege():
            advice = "Run it as a user who may create tables in the schema, and owns the book's."
        case errors.ReadOnlySqlTransaction():
            advice = "Run it on a server that takes writes."
        case _:
            return error
    return InvalidError(f"Cannot migrate: {error.diag.message_primary}. {advice}")
