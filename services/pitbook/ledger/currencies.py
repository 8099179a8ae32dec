"""The currencies in which the ledger has moved money."""

from datetime import date

from pitbook.log.database import Connection
from pitbook_domain.streams import TABLE


def currencies_at_tables(connection: Connection, day: date) -> frozenset[str]:
    query = "SELECT DISTINCT currency FROM ledger_days WHERE day = %s AND stream ^@ %s"
    return frozenset(currency for (currency,) in connection.execute(query, (day, TABLE)))
