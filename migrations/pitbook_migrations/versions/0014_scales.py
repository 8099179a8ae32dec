"""Projected amounts carry their scale, and the ledger only adds.

The rows that are there get their scale from what the book stored, so that they read rightly until
their stream has been projected again.
"""

from alembic import op

revision = "0014"
down_revision = "0013"

SCHEMA = """
CREATE TABLE scales AS
SELECT DISTINCT ON (stream, currency) stream, currency, scale(amount::numeric) AS decimals FROM (
    SELECT stream, seq, fields ->> 'currency' AS currency,
           CASE WHEN type = 'table_opened' THEN fields #>> '{rules,chip}'
                ELSE fields ->> 'amount' END AS amount
    FROM events, LATERAL (SELECT convert_from(body, 'UTF8')::json AS fields) AS read
    WHERE topic IS NULL AND (
        stream ^@ 'table:' AND seq = 1 OR stream ^@ 'cage:' AND type <> 'table_amended'
    )
) AS stored ORDER BY stream, currency, seq;
DELETE FROM scales WHERE decimals = 2;

DO $$ DECLARE name text; BEGIN
    FOREACH name IN ARRAY ARRAY['tables', 'rounds', 'transfers', 'ledger_days', 'ledger_totals']
    LOOP
        EXECUTE format('ALTER TABLE %I ADD decimals smallint NOT NULL DEFAULT 2', name);
        EXECUTE format('ALTER TABLE %I ALTER decimals DROP DEFAULT', name);
        EXECUTE format('UPDATE %I AS held SET decimals = scales.decimals FROM scales
                        WHERE (held.stream, held.currency) = (scales.stream, scales.currency)',
                       name);
    END LOOP;
END $$;
DROP TABLE scales;
DROP INDEX events_round_amended;

-- How far a table's row has been projected. It is null until the row is next written.
ALTER TABLE tables ADD seq bigint;

ALTER TABLE transfers DROP key, ADD played_at timestamptz;
ALTER TABLE ledger_days DROP CONSTRAINT ledger_days_pkey,
    ADD PRIMARY KEY (stream, day, posted_day, account, currency, decimals);
ALTER TABLE ledger_totals DROP CONSTRAINT ledger_totals_pkey,
    ADD PRIMARY KEY (stream, account, currency, decimals);

-- Where to look for a player's transfers, at far less cost than an index on all of them.
CREATE TABLE ledger_players (
    stream text COLLATE "C" NOT NULL,
    day date NOT NULL,
    player text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, stream, day)
);
CREATE INDEX ledger_players_stream ON ledger_players (stream);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
