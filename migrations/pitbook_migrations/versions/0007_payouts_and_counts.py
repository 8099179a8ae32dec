"""The tables of payouts and counts."""

from alembic import op

revision = "0007"
down_revision = "0006"

SCHEMA = """
SELECT 1;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
