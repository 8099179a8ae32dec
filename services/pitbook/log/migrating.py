"""Bringing a database's schema up to this release."""

import pkgutil

import psycopg

import pitbook_migrations.versions
from pitbook.errors import InvalidError, UnavailableError
from pitbook.log.database import Connection, connect


def migrate(url: str) -> bool:
    """Apply what is missing, in one transaction. False if nothing was."""
    if is_current(url):
        return False
    from alembic import command  # slow to import, and seldom needed
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", "pitbook_migrations:")
    config.attributes["url"] = url
    command.upgrade(config, "head")
    return True


def is_current(url: str) -> bool:
    known = sorted(m.name[:4] for m in pkgutil.iter_modules(pitbook_migrations.versions.__path__))
    with reach(url) as connection:
        try:
            found = connection.execute("SELECT version_num FROM alembic_version").fetchone()
        except psycopg.errors.UndefinedTable:
            return False
    if found and found[0] not in known:
        raise InvalidError(f"This book is of a later release (schema {found[0]}). Upgrade Pitbook.")
    return found == (known[-1],)


def schema_of(connection: Connection) -> str:
    """The last migration that this database has had."""
    return str(connection.execute("SELECT version_num FROM alembic_version").fetchall()[0][0])


def reach(url: str) -> Connection:
    """Connect, or say in one line, without the password, why not."""
    try:
        return connect(url)
    except psycopg.OperationalError as error:
        cause = str(error).splitlines()[0].removeprefix("connection failed: ")
        raise UnavailableError(f"Cannot reach the database: {cause}") from None
    except psycopg.ProgrammingError:
        raise InvalidError("PITBOOK_DATABASE_URL is no postgresql:// URL.") from None
