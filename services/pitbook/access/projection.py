"""The table `users`. It is written with the event, so disabling a user acts at once."""

from collections.abc import Sequence

from pitbook.access.events import USERS, RolesChanged, UserAdded, UserDisabled, UserEvent, UserReset
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among

_STATEMENTS: dict[type[UserEvent], str] = {
    UserAdded: """
        INSERT INTO users (stream, name, roles, tables, is_disabled, created_at)
        VALUES (%(stream)s, %(name)s, %(roles)s, %(tables)s, false, %(at)s)
    """,
    UserDisabled: "UPDATE users SET is_disabled = true WHERE name = %(name)s",
    UserReset: "UPDATE users SET is_disabled = false, reset_at = %(at)s WHERE name = %(name)s",
    RolesChanged: """
        UPDATE users SET roles = %(roles)s, tables = %(tables)s WHERE name = %(name)s
    """,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, UserEvent):
            values = event.details | {"stream": record.stream, "at": record.recorded_at}
            connection.execute(_STATEMENTS[type(event)], values)


PROJECTORS = [Projector((USERS,), ("users",), _project, name="users")]
