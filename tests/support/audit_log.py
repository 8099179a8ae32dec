"""Fails a test in which a route or a form changed the book and made no entry in the audit log.

`pitbook.access.witness` writes a stand-in for such an entry, in whichever process served it.
"""

from contextlib import suppress

import psycopg

from pitbook.log.database import connect

_STAND_INS = """
    SELECT DISTINCT convert_from(body, 'UTF8')::json ->> 'route' FROM events
    WHERE stream = 'staff' AND topic IS NULL AND type = 'unnamed_change' ORDER BY 1
"""


def silent_routes(book):
    # Some tests leave their book without its tables.
    with suppress(psycopg.Error), connect(book.settings.database_url) as connection:
        return [route for (route,) in connection.execute(_STAND_INS)]
    return []


def require_no_holes(book):
    silent = silent_routes(book)
    assert not silent, f"These changed the book and published no TrailEvent: {silent}"
