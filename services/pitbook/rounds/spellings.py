"""The names in the book that differ from a typed one only by letter case.

Ids are exact, so `P-1` and `p-1` may be two players, and no index folds case. The ordinary index is
walked a letter at a time instead, following only the beginnings that some name has.
"""

from typing import Literal

from pitbook.log.database import Connection
from pitbook_domain.streams import TABLE, name_of

Named = Literal["table", "round", "player", "dealer", "shoe"]

_LONGEST_NAME = 256
_MOST_SPELLINGS = 20
# Each index's table and column. That of a round's id begins with its table.
_INDEXED: dict[Named, tuple[str, str]] = {
    "table": ("tables", "stream"),
    "round": ("rounds", "round"),
    "player": ("bets", "player"),
    "dealer": ("rounds", "dealer"),
    "shoe": ("rounds", "shoe"),
}
_WALK = """
    WITH RECURSIVE found (within, beginning, least, letters) AS (
        SELECT within, %(start)s::text COLLATE "C", ''::text COLLATE "C", 0 FROM ({roots}) AS roots
        UNION ALL
        SELECT within, beginning || letter, next.name, letters + 1
        FROM found, regexp_split_to_table((%(cases)s::text[])[letters + 1], '') AS letter, LATERAL (
            SELECT {column} AS name FROM {table}
            WHERE {within} AND {column} >= beginning || letter ORDER BY {column} LIMIT 1
        ) AS next
        WHERE starts_with(next.name, beginning || letter)
    )
    SELECT DISTINCT beginning FROM found WHERE letters = %(length)s AND least = beginning
    ORDER BY 1 LIMIT %(most)s
"""


def spellings(connection: Connection, named: Named, typed: str) -> list[str]:
    """The typed spelling comes first, if the book has it."""
    if not 0 < len(typed) <= _LONGEST_NAME:
        return []
    table, column = _INDEXED[named]
    is_per_table = named == "round"
    query = _WALK.format(
        table=table,
        column=column,
        roots="SELECT stream AS within FROM tables" if is_per_table else "SELECT 0 AS within",
        within="stream = within" if is_per_table else "true",
    )
    values = {
        "start": TABLE if named == "table" else "",
        "cases": [_cases_of(letter) for letter in typed],
        "length": len(typed),
        "most": _MOST_SPELLINGS,
    }
    found = [name for (name,) in connection.execute(query, values)]
    names = map(name_of, found) if named == "table" else found
    return sorted(names, key=lambda name: name != typed)


def _cases_of(letter: str) -> str:
    return "".join({case for case in (letter, letter.lower(), letter.upper()) if len(case) == 1})
