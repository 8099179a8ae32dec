"""Redacting a player: all that can be blanked, and a plain account of what cannot."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from pitbook.alerts.queries import alerts_naming
from pitbook.amendments import queries as amendments
from pitbook.compliance.answers import Redaction, Staying
from pitbook.compliance.redaction import Piece, piece_of, pieces_of, redact
from pitbook.disputes.queries import disputes_of
from pitbook.log.blobs import texts_of_kinds
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import MAX_LIMIT
from pitbook.players.days import Days
from pitbook.players.identities import identities_of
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
# Anything shorter could be part of what was written about somebody else.
_SHORTEST_SOUGHT = 6


def pieces_about(book: Book, player: str) -> list[Piece]:
    """Of all the ids that are one person."""
    with book.connection() as connection:
        ids = known_person(connection, player)["ids"]
        identities = identities_of(connection, ids)
        disputes = [each["id"] for each in disputes_of(connection, ids, *Days().bounds)]
        alerts = [each.id for each in alerts_naming(connection, ids)]
        telling = [text for each in identities for text in (each["name"], each["document"]) if text]
        digests = [each["digest"] for each in identities] + list(_quoting(connection, telling))
        own = [piece_of(connection, digest) for digest in digests]
    holders = [("dispute", each) for each in disputes] + [("alert", each) for each in alerts]
    for dispute in disputes:
        named = amendments.search(book, dispute=dispute, limit=MAX_LIMIT)["items"]
        holders += [("amendment", each["id"]) for each in named]
    pieces = chain(own, *(pieces_of(book, *holder) for holder in holders))
    return list({piece.digest: piece for piece in pieces}.values())


def redact_player(book: Book, by: str, player: str, reason: str | None = None) -> Redaction:
    digests = [piece.digest for piece in pieces_about(book, player)]
    stays: list[Staying] = [{"what": what, "message": said} for what, said in STAYS.items()]
    return {"redacted": redact(book, by, digests, reason), "stays": stays}


def _quoting(connection: Connection, texts: Sequence[str]) -> Iterator[str]:
    """The digests of staff's free text that has one of these as whole words, in any case."""
    words = [text.casefold().split() for text in texts if len(text) >= _SHORTEST_SOUGHT]
    if words:
        either = "|".join(r"\s+".join(map(re.escape, each)) for each in words)
        sought = re.compile(rf"(?<!\w)(?:{either})(?!\w)")
        for digest, text in texts_of_kinds(connection, ("claim", "note", "reason")):
            if sought.search(text.casefold()):
                yield digest
