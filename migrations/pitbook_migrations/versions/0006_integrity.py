"""Seals. The copy that counts is outside the database; this one lets every machine keep its own."""

from alembic import op

revision = "0006"
down_revision = "0005"

SCHEMA = """
CREATE TABLE seals (
    number bigint PRIMARY KEY,
    sealed_at timestamptz NOT NULL,
    body bytea NOT NULL
);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON seals
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

DO $$ BEGIN
    IF EXISTS (SELECT FROM pg_roles WHERE rolname = 'pitbook_service') THEN
        REVOKE UPDATE, DELETE ON seals FROM pitbook_service;
    END IF;
END $$;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
