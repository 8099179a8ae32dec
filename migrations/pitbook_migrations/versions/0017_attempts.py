"""Work that was begun and has not ended."""

from alembic import op

revision = "0017"
down_revision = "0016"

SCHEMA = """
CREATE TABLE attempts (
    work text COLLATE "C" PRIMARY KEY,
    begun integer NOT NULL DEFAULT 1,
    begun_at timestamptz NOT NULL DEFAULT now(),
    is_given_up boolean NOT NULL DEFAULT false
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
