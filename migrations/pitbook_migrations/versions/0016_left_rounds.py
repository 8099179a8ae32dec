"""A round that was left keeps its face-down cards for a while, and a round can change its day."""

from alembic import op

revision = "0016"
down_revision = "0015"

SCHEMA = """
ALTER TABLE rounds ADD masked_sheet bytea, ADD masked_until timestamptz, ADD earlier_days date[];
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
