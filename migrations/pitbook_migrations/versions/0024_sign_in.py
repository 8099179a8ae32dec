"""Users who expire, have a second factor, or sign in through an identity provider."""

from alembic import op

revision = "0024"
down_revision = "0023"

SCHEMA = """
ALTER TABLE users
    ADD last_day date,
    ADD expires_at timestamptz,
    ADD is_provisional boolean NOT NULL DEFAULT false,
    ADD has_second_factor boolean NOT NULL DEFAULT false,
    ADD issuer text,
    ADD subject text;

ALTER TABLE sign_ins
    ADD awaits_code boolean NOT NULL DEFAULT false,
    ADD offered_secret text;

CREATE TABLE second_factors (
    name text COLLATE "C" PRIMARY KEY,
    secret text NOT NULL,
    last_step bigint NOT NULL,
    recovery_hashes bytea[] NOT NULL
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
