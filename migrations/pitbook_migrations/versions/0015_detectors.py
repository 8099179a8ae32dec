"""The detectors of alerts keep their place in `checkpoints`, like any consumer."""

from alembic import op

revision = "0015"
down_revision = "0014"

SCHEMA = """
INSERT INTO checkpoints (consumer, version, stream, seq)
SELECT 'detectors', '1', stream, seq FROM table_watches;
ALTER TABLE table_watches DROP seq;
ALTER TABLE table_watches RENAME TO table_detectors;
ALTER INDEX table_watches_pkey RENAME TO table_detectors_pkey;
ALTER TABLE dealer_watches RENAME TO dealer_detectors;
ALTER INDEX dealer_watches_pkey RENAME TO dealer_detectors_pkey;
ALTER TABLE alerts RENAME lead TO detected;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
