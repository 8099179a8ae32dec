"""Files that are kept with a dispute. Both a file and its name can be redacted."""

import os
import re
from io import BytesIO
from typing import IO

from pitbook.disputes import queries
from pitbook.disputes.answers import DisputeFile
from pitbook.disputes.claim import MAX_NAME, check_prose
from pitbook.disputes.events import AttachedInTrail, DisputeAttached
from pitbook.disputes.history import read_histories
from pitbook.disputes.holding import hold_dispute
from pitbook.downloads import Download
from pitbook.errors import ConflictError, InvalidError, NotFoundError, TooLargeError
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event
from pitbook.web.bodies import MEGABYTE
from pitbook_domain.errors import Message

MAX_MEGABYTES = 25
# With room for the rest of a form.
MAX_BODY_BYTES = (MAX_MEGABYTES + 1) * MEGABYTE
MAX_ATTACHMENTS = 50
MEDIA_TYPE = "application/octet-stream"


def attach(book: Book, by: str, dispute_id: str, name: str, content: IO[bytes]) -> DisputeFile:
    name = re.sub(r"[\x00-\x1f\x7f]", "", re.split(r"[/\\]", name)[-1]).strip()
    check_prose(name, "name", MAX_NAME)
    size = content.seek(0, os.SEEK_END)
    if size == 0:
        raise InvalidError(Message("The attachment is empty."), "file")
    if size > MAX_MEGABYTES * MEGABYTE:
        cause = Message("An attachment has at most {limit} MB.", limit=MAX_MEGABYTES)
        raise TooLargeError(cause, "file")
    with book.transaction() as connection:
        # Stored before the lock, which every dispute shares.
        file = blobs.put_file(connection, "upload", content)
        number = len(hold_dispute(connection, dispute_id).attachments) + 1
        if number > MAX_ATTACHMENTS:
            cause = Message("A dispute has at most {limit} attachments.", limit=MAX_ATTACHMENTS)
            raise ConflictError(cause, "file")
        attached = DisputeAttached(file, blobs.put_text(connection, "note", name), size)
        publish_event(book, by, attached, dispute_id)
        publish_event(book, by, AttachedInTrail(dispute_id))
        return queries.read_file(book, connection, dispute_id)


def download(book: Book, dispute_id: str, number: int) -> Download:
    """Never as a page, whatever the file holds or is called: it came from a patron."""
    with book.snapshot() as connection:
        if (history := read_histories(connection, [dispute_id]).get(dispute_id)) is None:
            raise queries.no_such_dispute(dispute_id)
        if not 1 <= number <= len(history.attachments):
            raise NotFoundError(Message("This dispute has no attachment {number}.", number=number))
        attached, _ = history.attachments[number - 1]
        held = blobs.read_all(connection, [attached.file, attached.file_name])
    if attached.file not in held:
        raise NotFoundError(Message("This attachment has been redacted."))
    # The audit log keeps a download's name for good, so only the ending of the patron's is used.
    ending = re.search(rb"\.[A-Za-z0-9]{1,5}$", held.get(attached.file_name, b""))
    name = f"{dispute_id}-attachment-{number}{ending[0].decode() if ending else ''}"
    return Download(name, MEDIA_TYPE, BytesIO(held[attached.file]))
