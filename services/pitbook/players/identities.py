"""Who a player is. Each record of it is one blob, which redaction blanks."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct

from pitbook.log.blobs import read_all
from pitbook.log.database import Connection
from pitbook.log.rows import columns, read_rows
from pitbook.players.answers import IdentityAnswer
from pitbook_domain.round.view import write_time

BLOB_KIND = "identity"
MAX_TEXT = 200


class Identity(Struct, frozen=True):
    name: str
    birth_date: date | None = None
    document: str | None = None


class _Row(NamedTuple):
    player: str
    digest: str
    recorded_by: str
    recorded_at: datetime


def identities_of(connection: Connection, ids: Sequence[str]) -> list[IdentityAnswer]:
    """The latest first. A correction does not blank what it corrects."""
    query = f"""
        SELECT {columns(_Row)} FROM player_identities WHERE player = ANY(%s) ORDER BY seq DESC
    """
    rows = read_rows(connection, _Row, query, [list(ids)])
    contents = read_all(connection, [row.digest for row in rows])
    return [_describe(row, contents.get(row.digest)) for row in rows]


def identified_among(connection: Connection, ids: Sequence[str]) -> set[str]:
    query = "SELECT DISTINCT player FROM player_identities WHERE player = ANY(%s)"
    return {player for (player,) in connection.execute(query, (list(ids),))}


def _describe(row: _Row, content: bytes | None) -> IdentityAnswer:
    said = msgspec.json.decode(content) if content else {}
    return {
        "player": row.player,
        "digest": row.digest,
        "by": row.recorded_by,
        "at": write_time(row.recorded_at),
        "redacted": content is None,
        "name": said.get("name"),
        "birth_date": said.get("birth_date"),
        "document": said.get("document"),
    }
