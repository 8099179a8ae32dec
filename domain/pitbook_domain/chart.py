"""The chart of accounts: the one place where an account's name is made or read."""

from functools import lru_cache
from typing import Literal, NamedTuple

# Money that the casino holds, and the chips that are at no table and with no player.
CASH = "cash"
CAGE = "cage"
# Credit that players owe the casino, and front money that it keeps for them.
MARKERS = "markers"
DEPOSITS = "deposits"
# What the house has granted on disputes beyond what bets are owed, and the part not yet paid.
GOODWILL = "goodwill"
GOODWILL_DUE = "goodwill_due"
HOUSE_ACCOUNTS = (CASH, CAGE, MARKERS, DEPOSITS, GOODWILL, GOODWILL_DUE)

Purpose = Literal["chips", "in_play", "win", "due", "drop", "variance"]

_OF_TABLE = "table:"


class TableAccounts(NamedTuple):
    # The chips in its tray.
    chips: str
    # Stakes of rounds that are open or held.
    in_play: str
    # Stakes that are settled, less what they are owed.
    win: str
    # What bets are owed and have not been paid.
    due: str
    # What its drop box should hold.
    drop: str
    # What its counts have found missing.
    variance: str


@lru_cache(maxsize=4096)
def accounts_of(table: str) -> TableAccounts:
    return TableAccounts._make(f"{_OF_TABLE}{table}:{name}" for name in TableAccounts._fields)


def like_pattern(purpose: Purpose) -> str:
    """Matches every table's account of this purpose, and no other, in a LIKE."""
    return _OF_TABLE + "%:" + purpose.replace("_", r"\_")


def table_of(account: str) -> str | None:
    """None for an account that is no table's."""
    if not account.startswith(_OF_TABLE):
        return None
    return account.removeprefix(_OF_TABLE).rpartition(":")[0]
