"""What a database must be, before a book is made or opened in it."""

from pitbook.errors import InvalidError
from pitbook.log.database import Connection, dial

_OLDEST_POSTGRES = 15
_LOOKS = 3


def check_server(url: str) -> None:
    """It sets nothing: through a pooler, a setting would stay behind in other people's sessions."""
    with dial(url) as connection:
        if connection.info.server_version < _OLDEST_POSTGRES * 10_000:
            found = connection.info.server_version // 10_000
            raise InvalidError(f"Pitbook needs Postgres {_OLDEST_POSTGRES} or later, not {found}.")
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise InvalidError(
                f"The database's encoding is {encoding}, which would change the text of events. "
                "Use one made by: CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' "
                "TEMPLATE template0"
            )
        if _shares_sessions(connection, url):
            raise InvalidError(
                "PITBOOK_DATABASE_URL leads to a pooler in transaction or statement mode, which "
                "loses Pitbook's settings and role. Connect directly, or in session mode."
            )


def _shares_sessions(connection: Connection, url: str) -> bool:
    """A pooler makes up the pid that it greets with. In session mode, each client keeps its own."""
    if _backend(connection) == connection.info.backend_pid:
        return False
    with dial(url) as other:
        seen = [(_backend(each), _backend(each)) for each in (connection, other) * _LOOKS]
    first, second = ({pid for pair in seen[turn::2] for pid in pair} for turn in (0, 1))
    return len(first) > 1 or len(second) > 1 or first == second


def _backend(connection: Connection) -> int:
    return int(connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0])
