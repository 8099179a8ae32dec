"""The table `users`. It is written with the event, so disabling a user acts at once."""

from collections.abc import Sequence

from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import fields_of

USERS = "users"

_STATEMENTS = {
    "user_added": """
        INSERT INTO users (stream, name, roles, tables, is_disabled, created_at)
        VALUES (%(stream)s, %(name)s, %(roles)s, %(tables)s, false, %(at)s)
    """,
    "user_disabled": "UPDATE users SET is_disabled = true WHERE name = %(name)s",
    "user_reset": "UPDATE users SET is_disabled = false, reset_at = %(at)s WHERE name = %(name)s",
    "roles_changed": """
        UPDATE users SET roles = %(roles)s, tables = %(tables)s WHERE name = %(name)s
    """,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for record in (record for batch in batches for record in batch.records):
        values = fields_of(record) | {"stream": record.stream, "at": record.recorded_at}
        connection.execute(_STATEMENTS[record.type], values)


PROJECTORS = [Projector((USERS,), ("users",), _project)]
