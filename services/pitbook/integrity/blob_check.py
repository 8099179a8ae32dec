"""Checking blobs: each is what its digest says, and none has gone without a redaction."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

import psycopg

from pitbook.access.trail import TRAIL
from pitbook.integrity.chain import place_of
from pitbook.log.blobs import read_parts, read_salts
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import heads, read_stream
from pitbook.log.records import Record
from pitbook_domain.streams import CAGE, SETTLED, TABLE

# Where the events of staff and workers name blobs.
BLOB_FIELDS = (
    *("claim", "note", "reason", "reason_digest", "plan", "preview", "events"),
    *("upload.digest", "account", "outcome.break_pages", "outcome.claim_pages"),
    *("bundle", "summary", "basis"),
)
_DIGEST = re.compile("[0-9a-f]{64}")


def blobs_named(fields: Mapping[str, Any]) -> Iterator[str]:
    for path in BLOB_FIELDS:
        value: Any = fields
        for name in path.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str) and _DIGEST.fullmatch(each):
                yield each


def check_blobs(connection: Connection) -> tuple[int, list[str]]:
    """How many blobs there are, and what is wrong with them."""
    salts = read_salts(connection)
    problems = []
    redacted: set[str] = set()
    for record, fields in _staff_events(connection):
        if (record.stream, record.type) == (TRAIL, "redacted"):
            redacted.update(map(str, fields.get("digests") or ()))
        for name in blobs_named(fields):
            if name not in salts:
                problems.append(f"{place_of(record)} names blob {name}, which is missing.")
    for name, salt in salts.items():
        if salt is None:
            if name not in redacted:
                problems.append(f"Blob {name} was blanked, and the log has no redaction of it.")
            continue
        running = sha256(salt)
        for part in read_parts(connection, name):
            running.update(part)
        if running.hexdigest() != name:
            problems.append(f"Blob {name} was changed.")
    return len(salts), problems


def _staff_events(connection: Connection) -> Iterator[tuple[Record, dict[str, Any]]]:
    for stream in heads(connection):
        if not stream.startswith((TABLE, CAGE, SETTLED)):
            # The check of its chain names an event that cannot be read.
            with suppress(ValueError, psycopg.DataError):
                for record in read_stream(connection, stream):
                    yield record, fields_of(record)
