"""What the floor shows: how each table's feed is doing, and the rounds that need somebody."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from pitbook.log.book import Book
from pitbook.rounds.queries import RoundFilter, find_rounds, get_round, list_tables
from pitbook_domain.round.view import Json
from pitbook_domain.streams import name_of

QUEUE_LENGTH = 5
USUAL_QUIET_MINUTES = 5

Feed = Literal["quiet", "live", "untracked", "closed"]

_HELD = "status <> 'settled' AND status = 'held' ORDER BY day, at"
_MISPAID = "findings <> '{}' AND 'mispaid' = ANY(findings) ORDER BY underpaid + overpaid DESC, at"


@dataclass(frozen=True)
class Queue:
    total: int
    first: list[Any]


def tables_on_floor(book: Book, now: datetime, lang: str) -> list[Json]:
    """Open tables first, each with how its feed is and its latest round."""
    patience = timedelta(minutes=book.settings.number("quiet_minutes", USUAL_QUIET_MINUTES))
    tables = list_tables(book)["items"]
    for table in tables:
        table["feed"] = _feed(table, now - patience)
        if table["open"]:
            wanted = RoundFilter(table=table["table"])
            latest = find_rounds(book, wanted, 1, newest_first=True, lang=lang)["items"]
            table["latest"] = next(iter(latest), None)
    # Shorter ids first, so that BJ-2 comes before BJ-10.
    return sorted(
        tables, key=lambda table: (not table["open"], len(table["table"]), table["table"])
    )


def held_rounds(book: Book, lang: str) -> Queue:
    return _queue(book, _HELD, lang)


def mispays(book: Book, lang: str) -> Queue:
    return _queue(book, _MISPAID, lang)


def _feed(table: Json, quiet_before: datetime) -> Feed:
    if not table["open"]:
        return "closed"
    if not table["tracked"]:
        return "untracked"
    # The earlier of the two, so that a feed whose clock runs ahead cannot hide its silence.
    heard = min(datetime.fromisoformat(table[f"last_{t}_at"]) for t in ("event", "recorded"))
    return "quiet" if heard < quiet_before else "live"


def _queue(book: Book, where: str, lang: str) -> Queue:
    query = f"SELECT stream, round, count(*) OVER () FROM rounds WHERE {where} LIMIT %s"
    with book.connection() as connection:
        rows = connection.execute(query, (QUEUE_LENGTH,)).fetchall()
    first = [get_round(book, name_of(stream), round, lang=lang) for stream, round, _ in rows]
    return Queue(rows[0][2] if rows else 0, first)
