"""The route for tables' counts. Fills, credits, counts and the drop are sent as events."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.cashier.counts import queries
from pitbook.cashier.counts.schemas import CountsQuery, TableCountSchema
from pitbook.web.paging import Page, page_schema
from pitbook.web.routes import Routes, current_book

routes = Routes("Counts", "Whether each table's chips and drop agree with its play.")


@routes.get("/counts")
@allow(*STAFF)
@routes.query(CountsQuery)
@routes.answers(page_schema(TableCountSchema))
def find_counts(**wanted: Any) -> Page:
    """List each table's count"""
    return queries.find_counts(current_book(), **wanted)
