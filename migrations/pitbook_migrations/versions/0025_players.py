"""Exchanges of cash and chips, who players are, and which of their ids are one person."""

from alembic import op

revision = "0025"
down_revision = "0024"

SCHEMA = """
CREATE TABLE exchanges (
    at timestamptz NOT NULL,
    seq bigint NOT NULL,
    day date NOT NULL,
    stream text COLLATE "C" NOT NULL,
    event text COLLATE "C" NOT NULL,
    kind text NOT NULL,
    player text COLLATE "C",
    tender text NOT NULL,
    amount text NOT NULL,
    currency text NOT NULL,
    amendment text
);
CREATE INDEX exchanges_time ON exchanges (day, at);
CREATE INDEX exchanges_event ON exchanges (stream, event);
CREATE INDEX exchanges_player ON exchanges (player, day) WHERE player IS NOT NULL;

CREATE TABLE player_identities (
    stream text COLLATE "C" NOT NULL,
    seq bigint NOT NULL,
    player text COLLATE "C" NOT NULL,
    digest text COLLATE "C" NOT NULL,
    recorded_by text NOT NULL,
    recorded_at timestamptz NOT NULL,
    PRIMARY KEY (player, seq)
);

CREATE TABLE player_merges (
    stream text COLLATE "C" NOT NULL,
    player text COLLATE "C" PRIMARY KEY,
    merged_into text COLLATE "C" NOT NULL,
    merged_by text NOT NULL,
    merged_at timestamptz NOT NULL
);
CREATE INDEX player_merges_into ON player_merges (merged_into);

CREATE INDEX disputes_player ON disputes (player);
CREATE INDEX alerts_player ON alerts ((detected ->> 'player'));
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
