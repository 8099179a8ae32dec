"""What each account of the ledger is called, on a page and in a PDF."""

from pitbook.words import Words, later
from pitbook_domain import chart

# By the name of one of the house's accounts, or by the purpose of a table's.
_NAMES = {
    chart.CASH: later("Cash"),
    chart.CAGE: later("Chips at the cage"),
    chart.MARKERS: later("Markers owed"),
    chart.DEPOSITS: later("Front money"),
    chart.GOODWILL: later("Goodwill granted"),
    chart.GOODWILL_DUE: later("Goodwill due"),
    "chips": later("Chips at the table"),
    "in_play": later("Stakes in play"),
    "win": later("Table win"),
    "due": later("Due to players"),
    "drop": later("Drop box"),
    "variance": later("Count variance"),
}


def account_name(account: str, words: Words, at_table: str | None = None) -> str:
    """A table's account names its table, unless the reader is `at_table`."""
    table, purpose = chart.table_of(account), account.rpartition(":")[2]
    said = words.say(_NAMES[purpose]) if purpose in _NAMES else purpose
    return said if table in (None, at_table) else f"{table} · {said}"
