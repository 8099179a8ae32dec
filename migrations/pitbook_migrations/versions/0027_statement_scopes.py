"""A statement may cover a window or a brand, and take up another statement's breaks."""

from alembic import op

revision = "0027"
down_revision = "0026"

SCHEMA = """
-- A window has the first three, and its `day` is its first gaming day.
ALTER TABLE reconciliations
    ADD since timestamptz, ADD until timestamptz, ADD last_day date, ADD brand text COLLATE "C";
DROP INDEX reconciliations_waiting;
CREATE INDEX reconciliations_waiting ON reconciliations (number)
    WHERE status = 'running' OR booking->>'status' IN ('running', 'reversing');

ALTER TABLE break_resolutions ADD carried_from integer;

CREATE TABLE cleared_breaks (
    stream text COLLATE "C" NOT NULL,
    reconciliation integer NOT NULL,
    number integer NOT NULL,
    cleared_by integer NOT NULL,
    PRIMARY KEY (reconciliation, number, cleared_by)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
