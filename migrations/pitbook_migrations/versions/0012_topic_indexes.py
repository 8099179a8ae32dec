"""The signed index of each stream's topics. A job fills it from the log."""

from alembic import op

revision = "0012"
down_revision = "0011"

SCHEMA = """
CREATE TABLE topic_indexes (
    stream text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL,
    key text NOT NULL,
    signed bytea NOT NULL
) WITH (fillfactor = 50);

CREATE TABLE topic_nodes (
    stream text COLLATE "C" NOT NULL,
    path text COLLATE "C" NOT NULL,
    node bytea NOT NULL,
    PRIMARY KEY (stream, path)
);
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
