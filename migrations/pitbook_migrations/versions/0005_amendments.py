"""Amendments, and what each did to each round. Money is in minor units."""

from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = """
CREATE TABLE amendments (
    stream text COLLATE "C" NOT NULL,
    seq bigint NOT NULL UNIQUE,
    id text COLLATE "C" PRIMARY KEY,
    status text NOT NULL,
    target text COLLATE "C" NOT NULL,
    round text COLLATE "C",
    is_span boolean NOT NULL,
    dispute text COLLATE "C",
    days date[] NOT NULL,
    proposal bytea NOT NULL,
    proposed_by text NOT NULL,
    proposed_at timestamptz NOT NULL,
    decided_by text,
    decided_at timestamptz,
    rejection text,
    rounds integer NOT NULL,
    applied integer NOT NULL DEFAULT 0,
    is_applying boolean NOT NULL DEFAULT false
);
CREATE INDEX amendments_status ON amendments (status, seq);
CREATE INDEX amendments_round ON amendments (target, round);
CREATE INDEX amendments_dispute ON amendments (dispute) WHERE dispute IS NOT NULL;
CREATE INDEX amendments_days ON amendments USING gin (days);
CREATE INDEX amendments_applying ON amendments (decided_at) WHERE is_applying;

CREATE TABLE amended_rounds (
    stream text COLLATE "C" NOT NULL,
    round text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    amendment text COLLATE "C" NOT NULL,
    day date NOT NULL,
    status_before text,
    status_after text NOT NULL,
    owed_before numeric,
    owed_after numeric,
    PRIMARY KEY (stream, round, seq)
);
CREATE INDEX amended_rounds_day ON amended_rounds (day, amendment);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
