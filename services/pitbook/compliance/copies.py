"""Redacted text must not live on in what was made from it: kept answers and temporary files."""

from collections.abc import Collection, Iterator
from typing import Any

from pitbook.cashier.reconciliation.queries import upload_digests
from pitbook.errors import NotFoundError
from pitbook.log.blobs import read_salts, texts_held
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.temporary import remove_leftovers
from pitbook.web.idempotency import edit_answers_that_quote

# The members of an answer that hold free text, each with the one that may give its digest.
_TEXTS = {
    "claim": "claim_digest",
    "text": "digest",
    "reason": "reason_digest",
    **dict.fromkeys(("rejection", "reopened_because", "file_name")),
}
# The members under which more of them stand.
_PARTS = ("notes", "amendments", "resolution", "earlier_resolutions", "attachments", "goodwill")


def remove_copies(book: Book, blanked: Collection[str] = ()) -> None:
    """`blanked` has the texts that were redacted just now, which another blob may hold too."""
    with book.transaction() as connection:
        edit_answers_that_quote(connection, lambda answers: _blank(connection, answers, blanked))
    remove_leftovers()


def _blank(connection: Connection, answers: list[Any], blanked: Collection[str]) -> None:
    """Make each read as it would if it were given now."""
    quotes = [quote for answer in answers for quote in _quotes_in(answer)]
    named = {digest for _, _, digest in quotes if digest}
    standing = {digest for digest, salt in read_salts(connection, named).items() if salt}
    held = texts_held(connection, {holder[name] for holder, name, _ in quotes}).difference(blanked)
    for holder, name, digest in quotes:
        if not (digest in standing if digest else holder[name] in held):
            holder[name] = None
    for answer in answers:
        if (answer.get("reading") or answer.get("errors")) and _is_redacted(connection, answer):
            answer.update(reading=None, errors=[])


def _quotes_in(value: Any) -> Iterator[tuple[dict[str, Any], str, str | None]]:
    if isinstance(value, list):
        for each in value:
            yield from _quotes_in(each)
    elif isinstance(value, dict):
        for name, digest in _TEXTS.items():
            if isinstance(value.get(name), str):
                yield value, name, value.get(digest)
        yield from _quotes_in([value.get(name) for name in _PARTS])


def _is_redacted(connection: Connection, reconciliation: dict[str, Any]) -> bool:
    try:
        digests = upload_digests(connection, reconciliation.get("id", ""))
    except NotFoundError:
        return False
    return None in read_salts(connection, digests).values()
