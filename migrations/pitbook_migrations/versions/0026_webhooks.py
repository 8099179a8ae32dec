"""Endpoints to which the changes are sent, and the latest attempts at each."""

from alembic import op

revision = "0026"
down_revision = "0025"

SCHEMA = """
CREATE TABLE webhooks (
    id text COLLATE "C" PRIMARY KEY,
    url text NOT NULL,
    types text[] NOT NULL,
    secret text NOT NULL,
    created_by text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    cursor text NOT NULL,
    -- Null while it is failing, and waits to be replayed.
    due_at timestamptz DEFAULT now(),
    courier text,
    held_until timestamptz NOT NULL DEFAULT '-infinity',
    attempts bigint NOT NULL DEFAULT 0,
    delivered_at timestamptz,
    failure text,
    failures integer NOT NULL DEFAULT 0,
    failing_since timestamptz
) WITH (fillfactor = 30);

CREATE TABLE webhook_deliveries (
    webhook text COLLATE "C" NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    number bigint NOT NULL,
    at timestamptz NOT NULL DEFAULT now(),
    change text NOT NULL,
    type text NOT NULL,
    attempt integer NOT NULL,
    status integer,
    failure text,
    milliseconds integer NOT NULL,
    PRIMARY KEY (webhook, number)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
