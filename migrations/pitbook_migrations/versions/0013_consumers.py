"""A checkpoint for each consumer in each stream, with the version that made its rows."""

from alembic import op

revision = "0013"
down_revision = "0012"

# The defaults are what a checkpoint was before: that of play, with no version. They also serve a
# backup of that time, which names only the old columns.
SCHEMA = """
ALTER TABLE checkpoints
    ADD consumer text COLLATE "C" NOT NULL DEFAULT 'play',
    ADD version text NOT NULL DEFAULT '',
    DROP CONSTRAINT checkpoints_pkey,
    ADD PRIMARY KEY (consumer, stream);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
