"""What the floor shows: how each table's feed is doing, and the rounds that need somebody."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pitbook.log.book import Book
from pitbook.rounds.answers import TableAnswer
from pitbook.rounds.attention import WaitingRound, due_by_remedy, largest_mispaid, oldest_held
from pitbook.rounds.queries import RoundFilter, find_rounds, get_round
from pitbook.tables.queries import tables_in_use
from pitbook.views.answers import RoundAnswer
from pitbook_domain.streams import name_of

QUEUE_LENGTH = 5
USUAL_QUIET_MINUTES = 5

Feed = Literal["quiet", "live", "untracked", "closed"]


class FloorTable(TableAnswer):
    feed: Feed
    latest: RoundAnswer | None


@dataclass(frozen=True)
class Queue:
    total: int
    first: Sequence[object]


def tables_on_floor(book: Book, now: datetime, lang: str) -> list[FloorTable]:
    """Open tables first, each with how its feed is and its latest round."""
    patience = timedelta(minutes=book.settings.number("quiet_minutes", USUAL_QUIET_MINUTES))
    tables: list[FloorTable] = [
        {**table, "feed": _feed(table, now - patience), "latest": _latest(book, table, lang)}
        for table in tables_in_use(book)
    ]
    # Shorter ids first, so that BJ-2 comes before BJ-10.
    return sorted(
        tables, key=lambda table: (not table["open"], len(table["table"]), table["table"])
    )


def held_rounds(book: Book, lang: str) -> Queue:
    with book.connection() as connection:
        return _queue(book, oldest_held(connection, QUEUE_LENGTH), lang)


def mispays(book: Book, lang: str) -> tuple[Queue, int]:
    """And how many more rounds have money due only because of a remedy."""
    with book.connection() as connection:
        remedied = due_by_remedy(connection)
        waiting = largest_mispaid(connection, QUEUE_LENGTH, leaving_out=remedied)
        return _queue(book, waiting, lang), len(remedied)


def _feed(table: TableAnswer, quiet_before: datetime) -> Feed:
    if not table["open"]:
        return "closed"
    if not table["tracked"]:
        return "untracked"
    # The earlier of the two, so that a feed whose clock runs ahead cannot hide its silence.
    heard = min(map(datetime.fromisoformat, (table["last_event_at"], table["last_recorded_at"])))
    return "quiet" if heard < quiet_before else "live"


def _latest(book: Book, table: TableAnswer, lang: str) -> RoundAnswer | None:
    if not table["open"]:
        return None
    page = find_rounds(book, RoundFilter(table=table["table"]), 1, newest_first=True, lang=lang)
    return next(iter(page["items"]), None)


def _queue(book: Book, waiting: list[WaitingRound], lang: str) -> Queue:
    first = [get_round(book, name_of(each.stream), each.round, lang=lang) for each in waiting]
    return Queue(waiting[0].total if waiting else 0, first)
