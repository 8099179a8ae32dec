"""The route of the feed."""

from typing import Any

from pitbook.access.guard import STAFF, allow
from pitbook.changes.answers import ChangeFeed
from pitbook.changes.following import changes_after
from pitbook.changes.schemas import ChangesQuery
from pitbook.web.routes import Routes, current_book

routes = Routes("Changes", "What changed in the book, for other systems to follow.")


@routes.get("/changes")
@allow(*STAFF)
@routes.query(ChangesQuery)
@routes.answers(ChangeFeed)
def list_changes(**wanted: Any) -> ChangeFeed:
    """Follow the changes

    Without a `cursor` it starts at the oldest change that is kept, and with `latest` at the end.
    A cursor whose place the feed no longer has gets 410.
    """
    return changes_after(current_book(), **wanted)
