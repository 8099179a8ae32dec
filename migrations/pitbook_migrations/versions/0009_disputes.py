"""Disputes and their notes. Free text is named by its blob's digest."""

from alembic import op

revision = "0009"
down_revision = "0008"

SCHEMA = """
CREATE TABLE disputes (
    stream text COLLATE "C" NOT NULL,
    seq bigint NOT NULL UNIQUE,
    id text COLLATE "C" PRIMARY KEY,
    "table" text COLLATE "C" NOT NULL,
    round text COLLATE "C",
    at timestamptz NOT NULL,
    day date NOT NULL,
    box integer,
    player text,
    dealer text,
    amount text,
    currency text NOT NULL,
    supervisor text,
    video text,
    claim_digest text NOT NULL,
    opened_by text NOT NULL,
    opened_at timestamptz NOT NULL,
    opened_day date NOT NULL,
    outcome text,
    fault text,
    reason_digest text,
    resolved_by text,
    resolved_at timestamptz
);
CREATE INDEX disputes_round ON disputes ("table", round);
CREATE INDEX disputes_day ON disputes (day);
CREATE INDEX disputes_opened_day ON disputes (opened_day);
CREATE INDEX disputes_open ON disputes (seq) WHERE outcome IS NULL;

CREATE TABLE dispute_notes (
    stream text COLLATE "C" NOT NULL,
    dispute text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    digest text NOT NULL,
    written_by text NOT NULL,
    written_at timestamptz NOT NULL,
    PRIMARY KEY (dispute, seq)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
