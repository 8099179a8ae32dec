"""What an amendment owes each player, as a file for the cage."""

from io import BytesIO
from operator import itemgetter

from pitbook.amendments.events import RemedyExported
from pitbook.amendments.owing import players_now
from pitbook.downloads import Download
from pitbook.files.writing import CSV_TYPE, XLSX_TYPE, Column, Sheet, write_csv, write_xlsx
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event

FORMATS = ("csv", "xlsx")
_AMOUNTS = ("staked", "owed_before", "owed_after", "difference", "paid", "due")
_COLUMNS = [
    Column("player"),
    Column("currency"),
    *(Column(name, "number") for name in ("rounds", *_AMOUNTS)),
]


def export_players(book: Book, by: str, amendment_id: str, format: str) -> Download:
    amendment, players, made_at = players_now(book, amendment_id)
    rows = map(itemgetter(*(column.title for column in _COLUMNS)), players)
    local = made_at.astimezone(book.calendar.zone)
    # The name has the time and the status, so that nobody pays from an old or unapproved list.
    name = f"{amendment_id}-{local:%Y-%m-%d-%H%M}-{amendment['status']}-players.{format}"
    out = BytesIO()
    if format == "csv":
        write_csv(out, _COLUMNS, rows)
    else:
        heading = [
            f"Amendment {amendment_id} ({amendment['status']}). "
            f"Paid and due are as of {local:%Y-%m-%d %H:%M %Z}."
        ]
        write_xlsx(out, [Sheet("Players", _COLUMNS, rows, heading=heading)], created=made_at)
    publish_event(book, by, RemedyExported(amendment=amendment_id, file=name))
    out.seek(0)
    return Download(name, CSV_TYPE if format == "csv" else XLSX_TYPE, out)
