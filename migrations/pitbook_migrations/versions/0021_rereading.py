"""A checkpoint remembers how much its last batch read again, so that the next can wait for more."""

from alembic import op

revision = "0021"
down_revision = "0020"

SCHEMA = "ALTER TABLE checkpoints ADD reread integer NOT NULL DEFAULT 0"


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
