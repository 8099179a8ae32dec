"""A dispute says whether goodwill on it waits for an approver or for a cashier."""

from alembic import op

revision = "0023"
down_revision = "0022"

SCHEMA = """
ALTER TABLE disputes ADD has_proposal boolean NOT NULL DEFAULT false,
                     ADD goodwill_due numeric NOT NULL DEFAULT 0;
CREATE INDEX disputes_goodwill ON disputes (seq) WHERE has_proposal OR goodwill_due <> 0;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
