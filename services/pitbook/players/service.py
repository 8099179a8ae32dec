"""Recording who a player is, and that two ids are one person."""

from datetime import date, datetime

import msgspec

from pitbook.errors import ConflictError, InvalidError
from pitbook.log.appending import lock
from pitbook.log.blobs import put_bytes, read_all
from pitbook.log.book import Book
from pitbook.log.publishing import publish_event
from pitbook.players.answers import IdentityReceipt, Person
from pitbook.players.events import PLAYERS, PlayerIdentified, PlayerMerged, PlayerUnmerged
from pitbook.players.identities import BLOB_KIND, MAX_TEXT, Identity, identities_of
from pitbook.players.merges import person_of
from pitbook.players.queries import known_person
from pitbook_domain.admission.shape import check_text
from pitbook_domain.errors import Message, quoted
from pitbook_domain.text import Name

_EARLIEST_BIRTH = date(1900, 1, 1)


def identify(book: Book, by: str, player: str, identity: Identity) -> IdentityReceipt:
    """The id may be new, since a player is identified before their first exchange."""
    _check_id(player)
    content = msgspec.json.encode(_checked(identity, book))
    with book.transaction() as connection:
        lock(connection, [PLAYERS])
        ids = person_of(connection, player)["ids"]
        standing = [each["digest"] for each in identities_of(connection, ids)[:1]]
        if content not in read_all(connection, standing).values():
            digest = put_bytes(connection, BLOB_KIND, content)
            publish_event(book, by, PlayerIdentified(player, digest))
        kept = identities_of(connection, ids)[0]
    return {"player": kept["player"], "digest": kept["digest"], "by": kept["by"], "at": kept["at"]}


def merge(book: Book, by: str, player: str, into: str) -> Person:
    """From now on all that `player` did counts with `into`. No event of play changes."""
    if player == into:
        raise InvalidError(Message("A player cannot be merged into themselves."), "into")
    with book.transaction() as connection:
        lock(connection, [PLAYERS])
        own, other = known_person(connection, player), known_person(connection, into, "into")
        standing = _merged_into(own, player)
        if standing is None and own != other:
            publish_event(book, by, PlayerMerged(player, into))
        elif standing != into:
            cause = Message(
                "{player} is already merged into {into}. Undo that first.",
                player=quoted(player if standing else into),
                into=quoted(standing or player),
            )
            raise ConflictError(cause, "into")
        return person_of(connection, into)


def unmerge(book: Book, by: str, player: str) -> Person:
    """The id stands alone again, with any that were merged into it."""
    with book.transaction() as connection:
        lock(connection, [PLAYERS])
        into = _merged_into(known_person(connection, player), player)
        if into is None:
            cause = Message("{player} is not merged into anyone.", player=quoted(player))
            raise ConflictError(cause, "player")
        publish_event(book, by, PlayerUnmerged(player, into))
        return person_of(connection, player)


def _merged_into(person: Person, player: str) -> str | None:
    return next((each["into"] for each in person["merges"] if each["player"] == player), None)


def _check_id(player: str) -> None:
    try:
        check_text(msgspec.convert(player, Name), "player")
    except (msgspec.ValidationError, UnicodeError):
        cause = Message("Give a player's id, of up to 128 characters.")
        raise InvalidError(cause, "player") from None


def _checked(identity: Identity, book: Book) -> Identity:
    """A refusal never quotes it, since refusals are logged."""
    name, document = (" ".join((t or "").split()) for t in (identity.name, identity.document))
    if not name:
        raise InvalidError(Message("It is missing."), "name")
    for field, text in (("name", name), ("document", document)):
        check_text(text, field)
        if len(text) > MAX_TEXT:
            cause = Message("It is over the limit of {limit} characters.", limit=MAX_TEXT)
            raise InvalidError(cause, field)
    born = identity.birth_date
    if born and not _EARLIEST_BIRTH <= born <= datetime.now(book.calendar.zone).date():
        raise InvalidError(Message("Give a date of birth from 1900 to today."), "birth_date")
    return Identity(name, born, document or None)
