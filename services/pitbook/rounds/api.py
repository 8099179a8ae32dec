"""Routes for tables, their events and their rounds."""

from datetime import datetime
from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.log.paging import Page
from pitbook.rounds import queries
from pitbook.rounds.answers import StoredEvent, TableAnswer
from pitbook.rounds.schemas import RoundQuery, RoundsQuery
from pitbook.views.answers import RoundAnswer
from pitbook.web.paging import PageQuery
from pitbook.web.routes import Routes, current_book
from pitbook_domain.streams import cage_stream, table_stream

routes = Routes("Rounds", "Tables, what they sent, and what each round owes.")


@routes.get("/tables")
@allow(*STAFF)
@routes.query(PageQuery)
@routes.answers(Page[TableAnswer])
def list_tables(limit: int, cursor: str | None) -> Page[TableAnswer]:
    """List tables"""
    return queries.list_tables(current_book(), limit, cursor)


@routes.get("/tables/<table>")
@allow(*STAFF)
@routes.answers(TableAnswer)
def get_table(table: str) -> TableAnswer:
    """Get a table"""
    return queries.get_table(current_book(), table)


@routes.get("/tables/<table>/events")
@allow(*STAFF)
@routes.query(PageQuery)
@routes.answers(Page[StoredEvent])
def list_table_events(table: str, limit: int, cursor: str | None) -> Page[StoredEvent]:
    """List a table's events in order of arrival"""
    return queries.list_events(current_book(), table_stream(table), limit, cursor)


@routes.get("/cages/<cage>/events")
@allow(*STAFF)
@routes.query(PageQuery)
@routes.answers(Page[StoredEvent])
def list_cage_events(cage: str, limit: int, cursor: str | None) -> Page[StoredEvent]:
    """List a cage's events in order of arrival"""
    return queries.list_events(current_book(), cage_stream(cage), limit, cursor)


@routes.get("/rounds")
@allow(*STAFF)
@routes.query(RoundsQuery)
@routes.answers(Page[RoundAnswer])
def find_rounds(
    limit: int, cursor: str | None, order: str, lang: str, **wanted: Any
) -> Page[RoundAnswer]:
    """Find rounds"""
    return queries.find_rounds(
        current_book(),
        queries.RoundFilter(**wanted),
        limit,
        cursor,
        newest_first=order == "newest",
        lang=lang,
    )


@routes.get("/tables/<table>/rounds/<round>")
@allow(*STAFF)
@routes.query(RoundQuery)
@routes.answers(RoundAnswer)
def get_round(
    table: str, round: str, lang: str, as_of: datetime | None = None, player: str | None = None
) -> RoundAnswer:
    """Get a round"""
    return queries.get_round(current_book(), table, round, as_of, lang, player)
