"""Blanking free text and uploads. The log names them only by digest, so no chain is touched."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pitbook.access.trail import TRAIL
from pitbook.alerts.events import ALERTS
from pitbook.alerts.queries import no_such_alert
from pitbook.amendments.events import AMENDMENTS
from pitbook.amendments.state import no_such_amendment
from pitbook.cashier.reconciliation.model import STREAM as RECONCILIATIONS
from pitbook.cashier.reconciliation.model import no_such_reconciliation
from pitbook.compliance.copies import remove_copies
from pitbook.disputes.events import DISPUTES
from pitbook.disputes.queries import no_such_dispute
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.integrity.events import Redacted
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.publishing import event_of, events_among, publish_event
from pitbook.log.reading import read_topics
from pitbook.log.searching import records_naming
from pitbook.players.events import PLAYERS, PlayerEvent
from pitbook_domain.catalogue import blobs_of
from pitbook_domain.errors import Message, quoted

# The kinds of blob that staff typed or uploaded. The book needs the others.
REDACTABLE = ("claim", "note", "reason", "upload", "identity")
MAX_REASON = 2000

# For each: the stream in which its id is the topic, and the refusal of an id that is not there.
_HOLDERS: dict[str, tuple[str, Callable[[str], Exception]]] = {
    "dispute": (DISPUTES, no_such_dispute),
    "amendment": (AMENDMENTS, no_such_amendment),
    "reconciliation": (RECONCILIATIONS, no_such_reconciliation),
    "alert": (ALERTS, no_such_alert),
}
HOLDERS = tuple(_HOLDERS)


@dataclass(frozen=True)
class Piece:
    digest: str
    kind: str
    size: int
    is_redacted: bool
    # None for an upload, or once redacted.
    text: str | None


def pieces_of(book: Book, holder: str, holder_id: str) -> list[Piece]:
    """The free text and uploads of a dispute, an amendment, a reconciliation or an alert."""
    stream, no_such = _HOLDERS[holder]
    with book.connection() as connection:
        if not (records := read_topics(connection, stream, [holder_id])):
            raise no_such(holder_id)
        digests = dict.fromkeys(blobs_of([event_of(record) for record in records]))
        pieces = [piece_of(connection, digest) for digest in digests]
    return [piece for piece in pieces if piece.kind in REDACTABLE]


def redact(book: Book, by: str, digests: Sequence[str], reason: str | None = None) -> list[str]:
    """Blank all of these or none, and log it. Gives those that were not blank already."""
    if reason is not None and len(reason) > MAX_REASON:
        cause = Message("The reason is over the limit of {limit:,} characters.", limit=MAX_REASON)
        raise InvalidError(cause, "reason")
    with book.transaction() as connection:
        pieces = [piece_of(connection, digest) for digest in sorted(set(digests))]
        if any(piece.kind not in REDACTABLE for piece in pieces):
            raise ConflictError(Message("Only free text and uploads can be redacted."), "digest")
        blanked = [piece for piece in pieces if blobs.blank(connection, piece.digest)]
        if blanked:
            redacted = Redacted(
                digests=[piece.digest for piece in blanked],
                kinds=[piece.kind for piece in blanked],
                reason_digest=blobs.put_text(connection, "reason", reason) if reason else None,
                of=_holders_of(connection, [piece.digest for piece in blanked]),
            )
            publish_event(book, by, redacted)
        # After the trail is locked, so that every request that has quoted them has committed.
        remove_copies(book, {piece.text for piece in blanked if piece.text is not None})
    return [piece.digest for piece in blanked]


def _holders_of(connection: Connection, digests: Sequence[str]) -> list[str]:
    """Each as its kind and its id. A reason that only the audit log holds is named by its entry."""
    holders = [
        f"{holder} {record.topic}"
        for holder, (stream, _) in _HOLDERS.items()
        for record in records_naming(connection, stream, digests)
    ]
    identified = events_among(records_naming(connection, PLAYERS, digests), PlayerEvent)
    holders += [f"player {event.player}" for _, event in identified]
    holders = holders or [f"entry {r.seq}" for r in records_naming(connection, TRAIL, digests)]
    return list(dict.fromkeys(holders))


def piece_of(connection: Connection, digest: str) -> Piece:
    if (found := blobs.describe(connection, digest)) is None:
        cause = Message("The book holds nothing with the digest {digest}.", digest=quoted(digest))
        raise NotFoundError(cause, "digest")
    kind, size, is_redacted = found
    is_text = kind in REDACTABLE and kind != "upload"
    text = blobs.read_texts(connection, [digest]).get(digest) if is_text else None
    return Piece(digest, kind, size, is_redacted, text)
