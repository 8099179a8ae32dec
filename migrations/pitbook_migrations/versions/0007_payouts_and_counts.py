"""Cashiers' references, tables' counts, and what the odds keep so as not to work it out twice."""

from alembic import op

revision = "0007"
down_revision = "0006"

SCHEMA = """
CREATE INDEX events_round_amended ON events (stream, seq) WHERE type = 'round_amended';

CREATE UNIQUE INDEX events_payout_reference ON events (id)
    WHERE type = 'cashier_paid' AND id ^@ 'payout-ref-';

CREATE TABLE counts (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    sheet bytea NOT NULL,
    PRIMARY KEY (stream, day)
);
CREATE INDEX counts_day ON counts (day, stream);

CREATE TABLE count_horizons (
    stream text COLLATE "C" PRIMARY KEY,
    at timestamptz NOT NULL
);

CREATE TABLE count_plays (
    stream text COLLATE "C" NOT NULL,
    start_at timestamptz NOT NULL,
    start_seq bigint NOT NULL,
    end_at timestamptz NOT NULL,
    end_seq bigint NOT NULL,
    play numeric NOT NULL
);
CREATE INDEX count_plays_stream ON count_plays (stream);

CREATE TABLE odds_cache (
    digest text COLLATE "C" PRIMARY KEY,
    odds bytea NOT NULL
);

CREATE TABLE wagers_cache (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    fingerprint text NOT NULL,
    wagers bytea NOT NULL,
    PRIMARY KEY (stream, day)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
