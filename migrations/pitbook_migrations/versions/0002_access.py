"""Users, and the hashes of their secrets."""

from alembic import op

revision = "0002"
down_revision = "0001"

SCHEMA = """
CREATE TABLE users (
    stream text COLLATE "C" NOT NULL,
    name text COLLATE "C" PRIMARY KEY,
    roles text[] NOT NULL,
    tables text[] NOT NULL,
    is_disabled boolean NOT NULL,
    created_at timestamptz NOT NULL,
    reset_at timestamptz
);
CREATE UNIQUE INDEX users_name_in_any_case ON users (lower(name));

CREATE TABLE secrets (
    name text COLLATE "C" PRIMARY KEY,
    password_hash text NOT NULL,
    token_hash bytea NOT NULL UNIQUE
);

CREATE TABLE sign_ins (
    ticket_hash bytea PRIMARY KEY,
    name text COLLATE "C" NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    used_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE cookie_secret AS SELECT gen_random_uuid()::text || gen_random_uuid()::text AS secret;

CREATE TABLE sign_in_attempts (
    counter text COLLATE "C" PRIMARY KEY,
    attempts integer NOT NULL,
    since timestamptz NOT NULL DEFAULT now()
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
