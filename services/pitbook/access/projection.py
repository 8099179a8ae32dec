"""The table `users`. It is written with the event, so disabling a user acts at once."""

from collections.abc import Sequence

from pitbook.access import events
from pitbook.access.events import USERS, UserEvent
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among

_ADD = """
    INSERT INTO users (
        stream, name, roles, tables, is_disabled, created_at, is_provisional, has_second_factor
    )
    VALUES (%(stream)s, %(name)s, %(roles)s, %(tables)s, false, %(at)s, %(provisional)s, false)
"""
_CHANGES: dict[type[UserEvent], str] = {
    events.UserDisabled: "is_disabled = true",
    events.UserEnabled: "is_disabled = false",
    events.UserReset: """
        is_disabled = false, reset_at = %(at)s, is_provisional = %(provisional)s,
        issuer = NULL, subject = NULL
    """,
    events.RolesChanged: """
        roles = %(roles)s, tables = %(tables)s, is_provisional = is_provisional OR %(provisional)s
    """,
    events.ExpiryChanged: "last_day = %(last_day)s, expires_at = %(expires_at)s",
    events.UserLinked: """
        issuer = %(issuer)s, subject = %(subject)s,
        is_provisional = false, has_second_factor = false
    """,
    events.PasswordChanged: "is_provisional = false",
    events.SecondFactorAdded: "has_second_factor = true",
    events.SecondFactorRemoved: "has_second_factor = false",
}
_STATEMENTS: dict[type[UserEvent], str] = {
    events.UserAdded: _ADD,
    **{kind: f"UPDATE users SET {to} WHERE name = %(name)s" for kind, to in _CHANGES.items()},
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, UserEvent):
            values = {"stream": record.stream, "at": record.recorded_at, "provisional": False}
            connection.execute(_STATEMENTS[type(event)], values | event.details)


PROJECTORS = [Projector((USERS,), ("users",), _project, name="users")]
