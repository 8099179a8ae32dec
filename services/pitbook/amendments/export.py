"""What an amendment owes each player, as a file for the cage."""

from datetime import datetime
from io import BytesIO
from operator import itemgetter
from typing import NamedTuple

from pitbook.amendments import queries
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE, Column, Sheet, write_csv, write_xlsx
from pitbook.log.book import Book

FORMATS = ("csv", "xlsx")
_AMOUNTS = ("staked", "owed_before", "owed_after", "difference", "paid", "due")
_COLUMNS = [
    Column("player"),
    Column("currency"),
    *(Column(name, "number") for name in ("rounds", *_AMOUNTS)),
]


class Export(NamedTuple):
    name: str
    media_type: str
    content: bytes


def export_players(book: Book, amendment_id: str, format: str) -> Export:
    amendment = queries.get(book, amendment_id)
    players = queries.players_of(book, amendment_id)
    rows = map(itemgetter(*(column.title for column in _COLUMNS)), players)
    out = BytesIO()
    if format == "csv":
        write_csv(out, _COLUMNS, rows)
    else:
        heading = [f"Amendment {amendment['id']} ({amendment['status']})"]
        proposed_at = datetime.fromisoformat(amendment["proposed_at"])
        write_xlsx(out, [Sheet("Players", _COLUMNS, rows, heading=heading)], created=proposed_at)
    # The status is in the name, so that nobody pays from a list that was never approved.
    name = f"{amendment['id']}-{amendment['status']}-players.{format}"
    return Export(name, CSV_TYPE if format == "csv" else XLSX_TYPE, out.getvalue())
