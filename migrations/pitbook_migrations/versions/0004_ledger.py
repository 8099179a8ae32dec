"""Transfers, and each stream's totals of them, by day and in all."""

from alembic import op

revision = "0004"
down_revision = "0003"

SCHEMA = """
CREATE TABLE transfers (
    source bigint NOT NULL,
    seq bigint NOT NULL,
    at timestamptz NOT NULL,
    day date NOT NULL,
    posted_day date NOT NULL,
    position integer NOT NULL,
    box integer,
    stream text COLLATE "C" NOT NULL,
    round text COLLATE "C",
    key text COLLATE "C",
    event text NOT NULL,
    cause text NOT NULL,
    debit text COLLATE "C" NOT NULL,
    credit text COLLATE "C" NOT NULL,
    amount numeric NOT NULL CHECK (amount > 0),
    currency text NOT NULL,
    player text
);
CREATE INDEX transfers_source ON transfers (stream, day, source);
CREATE INDEX transfers_key ON transfers (stream, key) WHERE key IS NOT NULL;

CREATE TABLE ledger_days (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    posted_day date NOT NULL,
    account text COLLATE "C" NOT NULL,
    currency text NOT NULL,
    debits numeric NOT NULL,
    credits numeric NOT NULL,
    PRIMARY KEY (stream, day, posted_day, account, currency)
) WITH (fillfactor = 70);
CREATE INDEX ledger_days_day ON ledger_days (day);

CREATE TABLE ledger_totals (
    stream text COLLATE "C" NOT NULL,
    account text COLLATE "C" NOT NULL,
    currency text NOT NULL,
    debits numeric NOT NULL,
    credits numeric NOT NULL,
    PRIMARY KEY (stream, account, currency)
) WITH (fillfactor = 50);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
