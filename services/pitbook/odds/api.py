"""Routes for the odds."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.log.paging import Page
from pitbook.odds import queries, service
from pitbook.odds.answers import OddsAnswer, Win
from pitbook.odds.edges import read_typed_rules, show_odds
from pitbook.odds.schemas import EdgeQuery, WinsQuery
from pitbook.web.routes import Routes, current_book

routes = Routes("Odds", "What the rules should win, and what they did.")


@routes.get("/edge")
@allow(*STAFF)
@routes.query(EdgeQuery)
@routes.answers(OddsAnswer)
def get_edge(rules: str) -> OddsAnswer:
    """Get the house edge of any rules"""
    spelled = read_typed_rules(rules)
    return show_odds(spelled, service.keep_odds(current_book(), spelled))


@routes.get("/tables/<table>/edge")
@allow(*STAFF)
@routes.answers(OddsAnswer)
def get_table_edge(table: str) -> OddsAnswer:
    """Get the house edge of a table's rules"""
    return show_odds(*service.table_odds(current_book(), table))


@routes.get("/wins")
@allow(*STAFF)
@routes.query(WinsQuery)
@routes.answers(Page[Win])
def find_wins(**wanted: Any) -> Page[Win]:
    """Set actual against theoretical win, by table, dealer or day"""
    return queries.find_wins(current_book(), **wanted)
