"""The table `attempts`: work that was begun and never ended, because its process died.

Workers find their work in Postgres, so a piece that kills one would kill each of the next. Every
attempt is therefore committed before it starts, and struck off when it ends, well or badly.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import structlog

from pitbook.errors import UnavailableError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.exclusive import exclusive
from pitbook_domain.errors import Message

MOST_DEATHS = 5
# After so many, pieces that are done together are tried apart, to find the one at fault.
_SHARED_DEATHS = 2

# It rests for ten minutes, and twice as long after each further death, up to about a day.
_DEATHS = f"""
    SELECT work, begun,
           now() < begun_at + interval '10 minutes' * 2 ^ least(begun - {MOST_DEATHS}, 7)
    FROM attempts WHERE work = ANY(%s)
"""
_BEGIN = """
    INSERT INTO attempts (work) SELECT unnest(%s::text[])
    ON CONFLICT (work) DO UPDATE SET begun = attempts.begun + 1, begun_at = now()
"""
_GIVE_UP = "UPDATE attempts SET is_given_up = true WHERE work = %s AND NOT is_given_up"


class GivenUpError(UnavailableError):
    """The work was not begun, since it keeps ending the process that does it."""


@contextmanager
def attempt(book: Book, *work: str) -> Iterator[None]:
    """The caller holds a lock on the work, so an earlier attempt that has not ended is dead."""
    if not work:
        yield
        return
    with _apart(book) as connection:
        for name, deaths, is_resting in connection.execute(_DEATHS, (list(work),)).fetchall():
            if len(work) > 1 and deaths >= _SHARED_DEATHS:
                raise GivenUpError(_cause(deaths))
            if deaths >= MOST_DEATHS and is_resting:
                if connection.execute(_GIVE_UP, (name,)).rowcount:
                    structlog.get_logger().error("work_given_up", work=name, deaths=deaths)
                raise GivenUpError(_cause(deaths))
        connection.execute(_BEGIN, (list(work),))
    try:
        yield
    finally:
        with _apart(book) as connection:
            forget(connection, *work)


def run_counted(book: Book, name: str, run: Callable[[Book], object]) -> None:
    """Run a job as one piece of work, unless it is running already, or rests."""
    work = f"job {name}"
    with exclusive(book, work, wait=False) as is_ours, suppress(GivenUpError):
        if is_ours:
            with attempt(book, work):
                run(book)


def forget(connection: Connection, *work: str) -> None:
    """For work that is over, or that someone has asked for anew."""
    connection.execute("DELETE FROM attempts WHERE work = ANY(%s)", (list(work),))


def given_up(connection: Connection) -> dict[str, str]:
    """Each piece of work that rests, with the cause."""
    found = connection.execute("SELECT work, begun FROM attempts WHERE is_given_up ORDER BY work")
    return {work: _cause(deaths) for work, deaths in found}


def _apart(book: Book) -> AbstractContextManager[Connection]:
    """What a transaction writes is lost with its process."""
    return book.connection_apart()


def _cause(deaths: int) -> Message:
    return Message(
        "Its worker died {count} times in a row while at it, probably for lack of memory.",
        count=deaths,
    )
