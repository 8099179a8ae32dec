"""Routes for the odds."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.odds import queries, service
from pitbook.odds.edges import read_typed_rules, show_odds
from pitbook.odds.schemas import EdgeQuery, OddsSchema, WinSchema, WinsQuery
from pitbook.web.paging import Page, page_schema
from pitbook.web.routes import Routes, current_book

routes = Routes("Odds", "What the rules should win, and what they did.")


@routes.get("/edge")
@allow(*STAFF)
@routes.query(EdgeQuery)
@routes.answers(OddsSchema)
def get_edge(rules: str) -> dict[str, Any]:
    """Get the house edge of any rules"""
    spelled = read_typed_rules(rules)
    return show_odds(spelled, service.keep_odds(current_book(), spelled))


@routes.get("/tables/<table>/edge")
@allow(*STAFF)
@routes.answers(OddsSchema)
def get_table_edge(table: str) -> dict[str, Any]:
    """Get the house edge of a table's rules"""
    return show_odds(*service.table_odds(current_book(), table))


@routes.get("/wins")
@allow(*STAFF)
@routes.query(WinsQuery)
@routes.answers(page_schema(WinSchema))
def find_wins(**wanted: Any) -> Page:
    """Set actual against theoretical win, by table, dealer or day"""
    return queries.find_wins(current_book(), **wanted)
