"""The trail of what staff did, as events of its own stream."""

from pitbook.log.book import Book
from pitbook.log.publishing import publish
from pitbook_domain.catalogue import StaffEvent

TRAIL = "staff"


class TrailEvent(StaffEvent):
    """Publish it last in a transaction, so that every writer locks the trail last."""

    STREAMS = (TRAIL,)


def note(book: Book, actor: str, action: str, **details: object) -> None:
    """Call it last in a transaction: every writer then locks the trail after its other streams."""
    publish(book, TRAIL, actor, action, details)
