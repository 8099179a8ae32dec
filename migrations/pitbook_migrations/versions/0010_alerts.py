"""Alerts, and what the watch that raises them remembers."""

from alembic import op

revision = "0010"
down_revision = "0009"

SCHEMA = """
CREATE TABLE alerts (
    stream text COLLATE "C" NOT NULL,
    number integer PRIMARY KEY,
    subject text COLLATE "C" NOT NULL,
    lead jsonb NOT NULL,
    first_at timestamptz NOT NULL,
    last_at timestamptz NOT NULL,
    raised_at timestamptz NOT NULL,
    status text NOT NULL DEFAULT 'open',
    decided_by text,
    decided_at timestamptz,
    reason_digest text COLLATE "C"
);
CREATE INDEX alerts_subject ON alerts (subject, last_at);
CREATE INDEX alerts_status ON alerts (status, number);
CREATE INDEX alerts_time ON alerts (last_at);

-- No projections: emptied, they make the watch read the book again and find the same alerts.
CREATE TABLE table_watches (
    stream text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL,
    state bytea NOT NULL
) WITH (fillfactor = 50);
CREATE TABLE dealer_watches (
    dealer text COLLATE "C" PRIMARY KEY,
    state bytea NOT NULL
) WITH (fillfactor = 50);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
