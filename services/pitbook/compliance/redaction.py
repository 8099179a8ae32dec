"""Blanking free text and uploads. The log names them only by digest, so no chain is touched."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pitbook.access import trail
from pitbook.alerts.queries import get_alert
from pitbook.amendments import queries as amendments
from pitbook.cashier.reconciliation import queries as reconciliations
from pitbook.disputes.queries import no_such_dispute
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook_domain.errors import quoted

REDACTABLE = ("claim", "note", "reason", "upload")
MAX_REASON = 2000


def _of_dispute(connection: Connection, name: str) -> Sequence[str | None]:
    query = """
        SELECT claim_digest || ARRAY(
            SELECT digest FROM dispute_notes WHERE dispute = disputes.id ORDER BY seq
        ) || reason_digest FROM disputes WHERE id = %s
    """
    if (found := connection.execute(query, (name,)).fetchone()) is None:
        raise no_such_dispute(name)
    return list(found[0])


def _of_reconciliation(connection: Connection, name: str) -> Sequence[str | None]:
    uploads = reconciliations.upload_digests(connection, name)
    return [*uploads, *reconciliations.reason_digests(connection, name)]


_HOLDERS: dict[str, Callable[[Connection, str], Sequence[str | None]]] = {
    "dispute": _of_dispute,
    "amendment": amendments.reason_digests,
    "reconciliation": _of_reconciliation,
    "alert": lambda connection, name: [get_alert(connection, name).reason_digest],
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
    with book.connection() as connection:
        digests = _HOLDERS[holder](connection, holder_id)
    return [_piece(book, digest) for digest in digests if digest]


def redact(book: Book, by: str, digests: Sequence[str], reason: str | None = None) -> list[str]:
    """Blank all of these or none, and log it. Gives those that were not blank already."""
    if reason is not None and len(reason) > MAX_REASON:
        raise InvalidError(f"The reason is over the limit of {MAX_REASON:,} characters.", "reason")
    with book.transaction() as connection:
        pieces = [_piece(book, digest) for digest in sorted(set(digests))]
        if any(piece.kind not in REDACTABLE for piece in pieces):
            raise ConflictError("Only free text and uploads can be redacted.", "digest")
        blanked = [piece for piece in pieces if blobs.blank(connection, piece.digest)]
        if blanked:
            trail.note(
                book,
                by,
                "redacted",
                digests=[piece.digest for piece in blanked],
                kinds=[piece.kind for piece in blanked],
                reason_digest=blobs.put_text(connection, "reason", reason) if reason else None,
            )
    return [piece.digest for piece in blanked]


def _piece(book: Book, digest: str) -> Piece:
    with book.connection() as connection:
        if (found := blobs.describe(connection, digest)) is None:
            raise NotFoundError(
                f"The book holds nothing with the digest {quoted(digest)}.", "digest"
            )
        is_text = found[0] in REDACTABLE and found[0] != "upload"
        text = blobs.read_texts(connection, [digest]).get(digest) if is_text else None
    return Piece(digest, *found, text)
