"""Checking blobs: each is what its digest says, and none has gone without a redaction."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

import psycopg

from pitbook.integrity.chain import place_of
from pitbook.integrity.events import Redacted
from pitbook.log.blobs import read_parts, read_salts
from pitbook.log.database import Connection
from pitbook.log.publishing import event_of
from pitbook.log.reading import heads, read_stream
from pitbook.log.records import Record
from pitbook_domain.catalogue import NewerFormatError, blobs_of
from pitbook_domain.streams import CAGE, SETTLED, TABLE


def check_blobs(connection: Connection) -> tuple[int, list[str]]:
    """How many blobs there are, and what is wrong with them."""
    salts = read_salts(connection)
    problems = []
    redacted: set[str] = set()
    for record in _staff_records(connection):
        try:
            event = event_of(record)
        except NewerFormatError as error:
            problems.append(f"{record.stream}: {error}")
            continue
        except ValueError:
            # A program's own event under a name of ours, or a changed one, which its chain names.
            continue
        if isinstance(event, Redacted):
            redacted.update(event.digests)
        for name in blobs_of(event):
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


def _staff_records(connection: Connection) -> Iterator[Record]:
    for stream in heads(connection):
        if not stream.startswith((TABLE, CAGE, SETTLED)):
            # The check of its chain names an event that cannot be read.
            with suppress(psycopg.DataError):
                yield from read_stream(connection, stream)
