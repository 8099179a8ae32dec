"""The tables of reconciliations."""

from alembic import op

revision = "0008"
down_revision = "0007"

SCHEMA = """
CREATE TABLE reconciliations (
    stream text COLLATE "C" NOT NULL,
    number integer PRIMARY KEY,
    day date NOT NULL,
    only_table text COLLATE "C",
    source text COLLATE "C" NOT NULL,
    status text NOT NULL,
    started_by text NOT NULL,
    started_at timestamptz NOT NULL,
    upload jsonb NOT NULL,
    account text,
    finished_at timestamptz,
    outcome jsonb,
    booking jsonb
);
CREATE INDEX reconciliations_scope ON reconciliations (day, source, number);
CREATE INDEX reconciliations_waiting ON reconciliations (number)
    WHERE status = 'running' OR booking->>'status' = 'running';

CREATE TABLE break_resolutions (
    stream text COLLATE "C" NOT NULL,
    reconciliation integer NOT NULL,
    number integer NOT NULL,
    reason text NOT NULL,
    amendment text,
    resolved_by text NOT NULL,
    resolved_at timestamptz NOT NULL,
    PRIMARY KEY (reconciliation, number)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
