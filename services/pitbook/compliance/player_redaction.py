"""Redacting a player: all that can be blanked, and a plain account of what cannot."""

from itertools import chain

from pitbook.alerts.queries import alerts_naming
from pitbook.amendments import queries as amendments
from pitbook.compliance.answers import Redaction, Staying
from pitbook.compliance.redaction import Piece, piece_of, pieces_of, redact
from pitbook.days import Days
from pitbook.disputes.queries import disputes_of
from pitbook.log.blobs import texts_of_kinds
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import MAX_LIMIT
from pitbook.players.identities import identities_of
from pitbook.players.mentions import Mentions
from pitbook.players.queries import known_person
from pitbook_domain.errors import Message

STAYS = {
    "ids": Message(
        "The player's ids stay on their bets, exchanges and disputes, with any meta that a feed "
        "sent. The log cannot change."
    ),
    "uploads": Message(
        "Uploaded statements stay, as they hold other players too. Redact each by its "
        "reconciliation."
    ),
    "other_text": Message(
        "Free text elsewhere stays, unless it has the player's full name or document as recorded."
    ),
    "copies": Message(
        "Reports, statements, evidence packs and backups that were made before keep what they hold."
    ),
}


def pieces_about(book: Book, player: str) -> list[Piece]:
    """Of all the ids that are one person."""
    with book.connection() as connection:
        ids = known_person(connection, player)["ids"]
        identities = identities_of(connection, ids)
        disputes = [each["id"] for each in disputes_of(connection, ids, *Days().bounds)]
        alerts = [each.id for each in alerts_naming(connection, ids)]
        digests = [each["digest"] for each in identities]
        digests += _quoting(connection, Mentions(identities))
        own = [piece_of(connection, digest) for digest in digests]
    holders = [("dispute", each) for each in disputes] + [("alert", each) for each in alerts]
    for dispute in disputes:
        named = amendments.search(book, dispute=dispute, limit=MAX_LIMIT)["items"]
        holders += [("amendment", each["id"]) for each in named]
    pieces = chain(own, *(pieces_of(book, *holder) for holder in holders))
    return list({piece.digest: piece for piece in pieces}.values())


def redact_player(book: Book, by: str, player: str, reason: str | None = None) -> Redaction:
    """The reason is kept, so it must not bring back the name that it has blanked."""
    digests = [piece.digest for piece in pieces_about(book, player)]
    with book.connection() as connection:
        identities = identities_of(connection, known_person(connection, player)["ids"])
    reason = reason and Mentions(identities).left_out_of(reason)
    stays: list[Staying] = [{"what": what, "message": said} for what, said in STAYS.items()]
    return {"redacted": redact(book, by, digests, reason), "stays": stays}


def _quoting(connection: Connection, mentions: Mentions) -> list[str]:
    """The digests of staff's free text that has the player's name or document."""
    texts = texts_of_kinds(connection, ("claim", "note", "reason")) if mentions else ()
    return [digest for digest, text in texts if mentions.is_in(text)]
