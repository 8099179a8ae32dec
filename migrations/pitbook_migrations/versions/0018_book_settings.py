"""The calendar and the thresholds are kept in the book."""

from alembic import op

revision = "0018"
down_revision = "0017"

SCHEMA = """
CREATE TABLE book_settings (subject text COLLATE "C" PRIMARY KEY, periods jsonb NOT NULL);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
