"""A redaction finds the kept answers that quote text without reading those of every feed."""

from alembic import op

revision = "0019"
down_revision = "0018"

SCHEMA = """
CREATE INDEX idempotency_keys_quoting ON idempotency_keys (claimed_at)
WHERE position('"reason"'::bytea IN body) > 0 OR position('"reading"'::bytea IN body) > 0;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
