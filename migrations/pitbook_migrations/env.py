"""Alembic's entry point. `pitbook migrate` hands it the owner's connection."""

from alembic import context
from sqlalchemy import NullPool, create_engine, text

_MIGRATION_LOCK = 0x7069_7462

owner = context.config.attributes["connection"]
owner.autocommit = False
engine = create_engine("postgresql+psycopg://", creator=lambda: owner, poolclass=NullPool)
with engine.begin() as connection:
    # Several machines may start at once; the later ones find the work done.
    connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
    context.configure(connection=connection)
    context.run_migrations()
