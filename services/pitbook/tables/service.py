"""Adding, setting up and retiring a table. Each is told to the book as the table would tell it."""

import secrets
from dataclasses import dataclass, replace
from typing import Literal

from pitbook.access.users import User
from pitbook.errors import ConflictError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import database_now
from pitbook.log.publishing import publish_event
from pitbook.log.reading import last_position
from pitbook.recording.service import record_values
from pitbook.rounds.queries import get_table
from pitbook.tables.events import RETIREMENTS, TableRestored, TableRetired, TableSetUp
from pitbook.tables.openings import as_it_stands, check_name_is_free, station_now
from pitbook.tables.queries import retired_tables
from pitbook_domain.catalogue import Fields
from pitbook_domain.errors import Message, quoted
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import table_stream

ROLES = ("admin", "operator")

# How its payouts are known, or that it has no feed at all.
Kind = Literal["reported", "assumed", "cashier", "untracked"]


@dataclass(frozen=True)
class Choices:
    kind: Kind
    is_shared: bool
    # As in `table_opened`.
    rules: Fields

    def opening(self) -> Fields:
        """The fields of an opening, apart from its currency and its rules."""
        if self.kind == "untracked":
            return {"tracked": False, "shared": self.is_shared}
        return {"tracked": True, "shared": self.is_shared, "payouts": self.kind}


def add_table(
    book: Book, user: User, table: str, currency: str, decimals: int | None, choices: Choices
) -> None:
    opening = {"currency": currency, "decimals": decimals, "rules": choices.rules}
    with book.transaction() as connection:
        lock(connection, [RETIREMENTS])
        check_name_is_free(connection, table)
        _record(book, user, table, "table_opened", opening | choices.opening())
        publish_event(book, user.name, TableSetUp(table))


def set_up(book: Book, user: User, table: str, choices: Choices) -> None:
    """From the next round on. Only an opening can state a table's kind, so a new kind opens it."""
    with book.transaction() as connection:
        standing = as_it_stands(station_now(connection, table))
        if choices.opening().items() <= standing.items():
            _record(book, user, table, "rules_changed", {"rules": choices.rules})
        else:
            opening = standing | choices.opening() | {"rules": choices.rules}
            _record(book, user, table, "table_opened", opening)
        publish_event(book, user.name, TableSetUp(table))


def retire(book: Book, user: User, table: str) -> None:
    """It is closed, and no longer offered. All that it recorded stays."""
    user.require(*ROLES)
    with book.transaction() as connection:
        lock(connection, [RETIREMENTS])
        if table in retired_tables(connection):
            raise ConflictError(Message("Table {table} is retired already.", table=quoted(table)))
        if get_table(book, table)["round_in_play"]:
            raise ConflictError(Message("A round is in play at {table}.", table=quoted(table)))
        if station_now(connection, table).is_open:
            _record(book, user, table, "table_closed", {})
        through = last_position(connection, table_stream(table))
        publish_event(book, user.name, TableRetired(table, through))


def restore(book: Book, user: User, table: str) -> None:
    user.require(*ROLES)
    with book.transaction() as connection:
        lock(connection, [RETIREMENTS])
        if table not in retired_tables(connection):
            raise ConflictError(Message("Table {table} is not retired.", table=quoted(table)))
        publish_event(book, user.name, TableRestored(table))


def _record(book: Book, user: User, table: str, kind: str, fields: Fields) -> None:
    user.require(*ROLES)
    with book.connection() as connection:
        at = write_time(database_now(connection))
    event = {"id": f"desk-{secrets.token_hex(8)}", "type": kind, "table": table, "at": at}
    # An admin may send no events, but may send these, which move no chips.
    record_values(book, replace(user, roles=["operator"], tables=[]), [event | fields])
