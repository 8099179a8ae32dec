"""A bet's own currency and brand. An ordinary bet leaves all of these null, and in no index."""

from alembic import op

revision = "0020"
down_revision = "0019"

SCHEMA = """
-- A round's own amounts are those of its bets in the table's currency.
-- Where it has a bet in another, `currencies` lists those of all its bets.
ALTER TABLE rounds ADD currencies text[];
ALTER TABLE bets ADD currency text, ADD decimals smallint, ADD brand text COLLATE "C";
CREATE INDEX bets_currency ON bets (day, currency) WHERE currency IS NOT NULL;
CREATE INDEX bets_brand ON bets (brand, day) WHERE brand IS NOT NULL;

ALTER TABLE amended_rounds ADD others jsonb;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SCHEMA, execution_options={"no_parameters": True})
