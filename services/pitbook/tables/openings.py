"""What an opening that staff key in must say. It states a table afresh, so it repeats the rest."""

import msgspec

from pitbook.errors import ConflictError
from pitbook.log.database import Connection
from pitbook.tables.queries import table_names
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import Message, quoted
from pitbook_domain.station import Station


def as_it_stands(station: Station) -> Fields:
    setup = station.setup
    return {
        "currency": setup.currency,
        "rules": msgspec.to_builtins(setup.rules),
        "payouts": setup.payouts,
        "tracked": station.is_tracked,
        "shared": setup.shared,
        **({"dealer": setup.dealer} if setup.dealer and station.is_open else {}),
    }


def check_name_is_free(connection: Connection, table: str) -> None:
    """A table is there for good, so a slip of the shift key must not make one."""
    for name in table_names(connection):
        if name.casefold() == table.casefold():
            cause = Message("The book already has the table {table}.", table=quoted(name))
            raise ConflictError(cause, "table")
