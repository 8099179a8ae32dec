"""Issued reports, and how far each table's events of a day reach."""

from alembic import op

revision = "0011"
down_revision = "0010"

SCHEMA = """
CREATE TABLE report_days (
    stream text COLLATE "C" NOT NULL,
    day date PRIMARY KEY,
    requested bigint NOT NULL DEFAULT 0,
    requested_by text,
    answered bigint NOT NULL DEFAULT 0,
    failure text,
    fingerprint text
);

CREATE TABLE report_versions (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    number integer NOT NULL,
    issued_at timestamptz NOT NULL,
    issued_by text NOT NULL,
    is_complete boolean NOT NULL,
    wins jsonb NOT NULL,
    bundle text NOT NULL,
    bundle_sha256 text NOT NULL,
    summary text NOT NULL,
    basis text NOT NULL,
    PRIMARY KEY (day, number)
);

CREATE TABLE day_marks (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    first_seq bigint NOT NULL,
    last_seq bigint NOT NULL,
    PRIMARY KEY (day, stream)
) WITH (fillfactor = 50);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
