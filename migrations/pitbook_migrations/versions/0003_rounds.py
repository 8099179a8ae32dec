"""Tables, rounds and bets. Money is in minor units."""

from alembic import op

revision = "0003"
down_revision = "0002"

SCHEMA = """
CREATE TABLE tables (
    stream text COLLATE "C" PRIMARY KEY,
    currency text NOT NULL,
    dealer text,
    shoe text,
    payouts text NOT NULL,
    is_open boolean NOT NULL,
    is_tracked boolean NOT NULL,
    last_event_at timestamptz NOT NULL,
    last_recorded_at timestamptz NOT NULL,
    state bytea NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE rule_sets (
    stream text COLLATE "C" NOT NULL,
    digest text COLLATE "C" NOT NULL,
    rules bytea NOT NULL,
    PRIMARY KEY (stream, digest)
);

CREATE TABLE rounds (
    seq bigint NOT NULL,
    last_seq bigint NOT NULL,
    at timestamptz NOT NULL,
    day date NOT NULL,
    stream text COLLATE "C" NOT NULL,
    round text COLLATE "C" NOT NULL,
    status text NOT NULL,
    currency text NOT NULL,
    dealer text COLLATE "C",
    shoe text COLLATE "C",
    payouts text NOT NULL,
    rules text COLLATE "C" NOT NULL,
    findings text[] NOT NULL,
    staked numeric NOT NULL,
    owed numeric,
    paid numeric NOT NULL,
    underpaid numeric NOT NULL,
    overpaid numeric NOT NULL,
    sheet bytea NOT NULL,
    origin bytea,
    PRIMARY KEY (stream, round)
);
CREATE INDEX rounds_time ON rounds (day, at);
CREATE INDEX rounds_table ON rounds (stream, day, at);
CREATE INDEX rounds_dealer ON rounds (dealer, day, at) WHERE dealer IS NOT NULL;
CREATE INDEX rounds_shoe ON rounds (shoe) WHERE shoe IS NOT NULL;
CREATE INDEX rounds_flagged ON rounds (day, at) WHERE findings <> '{}';
CREATE INDEX rounds_unsettled ON rounds (status, day, at) WHERE status <> 'settled';

CREATE TABLE bets (
    day date NOT NULL,
    position integer NOT NULL,
    box integer NOT NULL,
    stream text COLLATE "C" NOT NULL,
    round text COLLATE "C" NOT NULL,
    player text COLLATE "C",
    staked numeric NOT NULL,
    owed numeric,
    paid numeric NOT NULL,
    paid_by_cashier numeric NOT NULL
);
CREATE INDEX bets_round ON bets (stream, round);
CREATE INDEX bets_player ON bets (player, day) WHERE player IS NOT NULL;
CREATE INDEX bets_due ON bets (day, stream) WHERE owed <> paid;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
