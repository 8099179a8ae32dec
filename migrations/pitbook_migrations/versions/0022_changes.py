"""The feed of changes."""

from alembic import op

revision = "0022"
down_revision = "0021"

SCHEMA = """
CREATE TABLE new_changes (
    serial bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT clock_timestamp(),
    size integer NOT NULL,
    id text COLLATE "C" NOT NULL,
    types text[] NOT NULL,
    packed bytea NOT NULL,
    PRIMARY KEY (serial)
) WITH (vacuum_truncate = false);

CREATE TABLE changes (
    number bigint PRIMARY KEY,
    at timestamptz NOT NULL,
    size integer NOT NULL,
    mark text COLLATE "C" NOT NULL DEFAULT left(gen_random_uuid()::text, 8),
    id text COLLATE "C" NOT NULL,
    types text[] NOT NULL,
    packed bytea NOT NULL
);

CREATE TABLE watched_reports (
    day date PRIMARY KEY,
    looked_at timestamptz NOT NULL DEFAULT now(),
    stale_version integer
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
