"""The casino's own names for Pitbook's accounts. The book keeps every map that it has had."""

import re
from collections.abc import Mapping

from pitbook.errors import InvalidError
from pitbook.log.appending import lock
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among, publish_event
from pitbook.log.reading import read_last_of_types
from pitbook.periods.events import ACCOUNT_MAPS, AccountsMapped
from pitbook_domain import chart
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message, quoted

MAX_ACCOUNTS = 2000
MAX_NAME = 128
EVERY_TABLE = "*"
TABLE_HOLE = "{table}"

# A plain-text ledger ends a name at two spaces, and reads these first characters as marks.
_NAME = re.compile(r"[^\s(\[*!;#]\S*( \S+)*")


def usual_keys() -> list[str]:
    return [*chart.HOUSE_ACCOUNTS, *chart.accounts_of(EVERY_TABLE)]


def read_map(connection: Connection) -> dict[str, str]:
    records = read_last_of_types(connection, ACCOUNT_MAPS, [type_of(AccountsMapped)])
    return next((event.accounts for _, event in events_among(records, AccountsMapped)), {})


def set_map(book: Book, by: str, accounts: Mapping[str, str]) -> dict[str, str]:
    """It replaces the whole map."""
    if len(accounts) > MAX_ACCOUNTS:
        cause = Message("A map has at most {limit:,} accounts.", limit=MAX_ACCOUNTS)
        raise InvalidError(cause, "accounts")
    for account, name in accounts.items():
        _check(account, name)
    new = dict(sorted(accounts.items()))
    with book.transaction() as connection:
        lock(connection, [ACCOUNT_MAPS])
        if new != read_map(connection):
            publish_event(book, by, AccountsMapped(new))
    return new


def own_name(accounts: Mapping[str, str], account: str) -> str:
    """One table's own row comes before that of every table. With neither, the name stays."""
    table = chart.table_of(account)
    if table is None:
        return accounts.get(account, account)
    general = chart.accounts_of(EVERY_TABLE)[chart.accounts_of(table).index(account)]
    name = accounts.get(account, accounts.get(general))
    return account if name is None else name.replace(TABLE_HOLE, table)


def _check(account: str, name: str) -> None:
    table = chart.table_of(account)
    known = chart.accounts_of(table) if table else chart.HOUSE_ACCOUNTS
    if account not in known or not account.isprintable() or len(account) > MAX_NAME:
        cause = Message(
            "{account} is no account. Give one of {accounts}; a table's id may stand for the *.",
            account=quoted(account),
            accounts=", ".join(usual_keys()),
        )
        raise InvalidError(cause, "accounts")
    if len(name) > MAX_NAME or not name.isprintable() or not _NAME.fullmatch(name):
        cause = Message(
            "The name for {account} must have 1 to {limit} characters, single spaces, "
            "and none of ( [ * ! ; # at its start.",
            account=quoted(account),
            limit=MAX_NAME,
        )
        raise InvalidError(cause, "accounts")
    if name.startswith(TABLE_HOLE) or (TABLE_HOLE in name and not table):
        cause = Message(
            "In the name for {account}, {hole} must follow other text, in a table's account.",
            account=quoted(account),
            hole=TABLE_HOLE,
        )
        raise InvalidError(cause, "accounts")
