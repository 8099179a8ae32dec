"""The log, its guards, and what lives beside it."""

from alembic import op

revision = "0001"
down_revision = None

SCHEMA = """
DO $$ BEGIN
    CREATE ROLE pitbook_service LOGIN;
    GRANT pitbook_service TO CURRENT_USER;
EXCEPTION
    WHEN duplicate_object OR unique_violation THEN NULL;
    WHEN insufficient_privilege THEN
        RAISE WARNING 'Without the role pitbook_service, only the trigger guards the log.';
END $$;

CREATE TABLE streams (
    stream text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL,
    hash bytea NOT NULL
) WITH (fillfactor = 30);

CREATE TABLE events (
    seq bigint NOT NULL,
    recorded_at timestamptz NOT NULL,
    stream text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    type text COLLATE "C" NOT NULL,
    topic text COLLATE "C",
    sender text COLLATE "C" NOT NULL,
    body bytea NOT NULL,
    hash bytea NOT NULL,
    PRIMARY KEY (stream, seq),
    CONSTRAINT events_id UNIQUE (stream, id)
);
CREATE INDEX events_topic ON events (stream, topic) WHERE topic IS NOT NULL;
CREATE INDEX events_type ON events (stream, type, seq) WHERE topic IS NULL;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    RAISE EXCEPTION 'The log is append-only: % on % is refused.', TG_OP, TG_TABLE_NAME;
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

CREATE TABLE checkpoints (
    stream text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL DEFAULT 0,
    moved_at timestamptz,
    error text
) WITH (fillfactor = 30);

CREATE TABLE blobs (
    digest text COLLATE "C" PRIMARY KEY,
    kind text NOT NULL,
    salt bytea,
    size bigint NOT NULL
);
CREATE TABLE blob_parts (
    digest text COLLATE "C" NOT NULL REFERENCES blobs,
    part integer NOT NULL,
    content bytea NOT NULL,
    PRIMARY KEY (digest, part)
);

CREATE TABLE idempotency_keys (
    sender text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    fingerprint bytea NOT NULL,
    claimed_at timestamptz NOT NULL DEFAULT now(),
    status integer,
    headers jsonb,
    body bytea,
    PRIMARY KEY (sender, key)
);
CREATE INDEX idempotency_keys_age ON idempotency_keys (claimed_at);

DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'pitbook_service') THEN
        GRANT SELECT ON alembic_version TO pitbook_service;
        GRANT SELECT, INSERT ON events TO pitbook_service;
        GRANT SELECT, INSERT, UPDATE ON streams TO pitbook_service;
        GRANT SELECT, INSERT, UPDATE (salt) ON blobs TO pitbook_service;
        GRANT SELECT, INSERT, DELETE ON blob_parts TO pitbook_service;
        GRANT SELECT, INSERT, UPDATE, DELETE ON checkpoints, idempotency_keys TO pitbook_service;
        ALTER DEFAULT PRIVILEGES GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO pitbook_service;
        ALTER DEFAULT PRIVILEGES GRANT USAGE ON SEQUENCES TO pitbook_service;
    END IF;
END $$;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
