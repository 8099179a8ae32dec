"""A list that claims to be whole must hold all that was recorded before it was asked for."""

from concurrent.futures import ThreadPoolExecutor

from pitbook.errors import UnavailableError
from pitbook.log.book import Book
from pitbook.log.checkpoints import BATCH_EVENTS, backlog, wait_for
from pitbook_domain.errors import Message

_PATIENCE_SECONDS = 10
# As many as a request has time to settle by itself.
_MOST_BEHIND = 5 * BATCH_EVENTS


def let_all_settle(book: Book) -> None:
    if not book.is_in_transaction:
        wait_for(book, None, _PATIENCE_SECONDS, in_a_request=True)
        return
    # Waiting helps to project, and a transaction that has written can take no snapshot.
    with ThreadPoolExecutor(1) as apart:
        apart.submit(let_all_settle, book).result()


def require_settled(book: Book) -> None:
    """Like `let_all_settle`, but a long backlog is refused at once."""
    if (behind := backlog(book).events) > _MOST_BEHIND:
        cause = Message("{number:,} events are not settled yet. Ask again soon.", number=behind)
        raise UnavailableError(cause)
    if behind:
        let_all_settle(book)


def is_settled(book: Book) -> bool:
    """For a page, which shows what there is and says so."""
    try:
        require_settled(book)
    except UnavailableError:
        return False
    return True
