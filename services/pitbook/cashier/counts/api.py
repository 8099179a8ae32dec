"""The route for tables' counts. Fills, credits, counts and the drop are sent as events."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.cashier.counts import queries
from pitbook.cashier.counts.schemas import CountsQuery
from pitbook.log.paging import Page
from pitbook.views.answers import TableCount
from pitbook.web.routes import Routes, current_book

routes = Routes("Counts", "Whether each table's chips and drop agree with its play.")


@routes.get("/counts")
@allow(*STAFF)
@routes.query(CountsQuery)
@routes.answers(Page[TableCount])
def find_counts(**wanted: Any) -> Page[TableCount]:
    """List each table's count"""
    return queries.find_counts(current_book(), **wanted)
