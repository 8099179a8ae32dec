"""Which accounts a stream's later events have moved on a day."""

from collections import defaultdict
from datetime import date

from pitbook.log.database import Connection

_MOVED = """
    SELECT DISTINCT round, debit, credit FROM transfers
    WHERE stream = %s AND day = %s AND seq > %s AND seq <= %s
"""


def accounts_moved(
    connection: Connection, stream: str, day: date, after: int, through: int
) -> defaultdict[str | None, set[str]]:
    """By round. What moved outside rounds is under None."""
    moved: defaultdict[str | None, set[str]] = defaultdict(set)
    for round, *accounts in connection.execute(_MOVED, (stream, day, after, through)):
        moved[round].update(accounts)
    return moved
