"""Making an evidence pack. It is signed only once its chains are seen to pass through the seals."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from pitbook.access import trail
from pitbook.amendments import queries as amendments
from pitbook.amendments.record import AMENDMENTS
from pitbook.disputes.projection import DISPUTES
from pitbook.disputes.queries import no_such_dispute
from pitbook.errors import ConflictError, InvalidError, UnavailableError
from pitbook.evidence.gathering import finished_dossier, links_of, packed_round, texts_named
from pitbook.evidence.printing import print_pack
from pitbook.integrity.chain import START, Chain, span_of, stored_head
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.pack import PACK, Link, Pack, PackedRound, SealCited, check_texts
from pitbook.integrity.seal import Sealed
from pitbook.integrity.sealing import seal
from pitbook.integrity.signed_pdf import sign_pdf
from pitbook.integrity.signing import ProofError, canonical, sign
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import heads, read_topics
from pitbook.web.paging import MAX_LIMIT
from pitbook_domain.streams import settlement_stream, table_stream

MEDIA_TYPES = {"json": "application/json", "pdf": "application/pdf"}
_SETTLING_SECONDS = 10


class Download(NamedTuple):
    name: str
    media_type: str
    content: bytes


class _Subject(NamedTuple):
    table: str
    round: str | None
    dispute: str | None = None


def round_evidence(
    book: Book, by: str, table: str, round: str, format: str = "json", lang: str = "en"
) -> Download:
    return _evidence(book, by, _Subject(table, round), format, lang)


def dispute_evidence(
    book: Book, by: str, dispute_id: str, format: str = "json", lang: str = "en"
) -> Download:
    with book.connection() as connection:
        records = read_topics(connection, DISPUTES, [dispute_id])
        if not records:
            raise no_such_dispute(dispute_id)
        with _refusing_a_broken_book():
            links_of(connection, records)
    opened = fields_of(records[0])
    return _evidence(book, by, _Subject(opened["table"], opened["round"], dispute_id), format, lang)


def _evidence(book: Book, by: str, subject: _Subject, format: str, lang: str) -> Download:
    if format not in MEDIA_TYPES:
        raise InvalidError("The format is json or pdf.", "format")
    with _refusing_a_broken_book():
        pack = _checked_pack(book, by, subject)
        keyring = Keyring.open(book.settings.key_file)
    fields = msgspec.to_builtins(pack) | {"rotations": keyring.rotations}
    content = canonical(sign(keyring, PACK, fields))
    if format == "pdf":
        content = sign_pdf(keyring, print_pack(pack, content, keyring.public, lang))
    about = {name: value for name, value in subject._asdict().items() if value}
    trail.note(book, by, "evidence_exported", **about, format=format)
    name = re.sub("[^A-Za-z0-9_-]+", "_", subject.dispute or f"{subject.table}-{subject.round}")
    return Download(f"evidence-{name}.{format}", MEDIA_TYPES[format], content)


@contextmanager
def _refusing_a_broken_book() -> Iterator[None]:
    try:
        yield
    except ProofError as error:
        raise ConflictError(f"No evidence is signed: {error} Run: pitbook verify") from error


def _checked_pack(book: Book, by: str, subject: _Subject) -> Pack:
    stream = table_stream(subject.table)
    streams = [stream, settlement_stream(subject.table), AMENDMENTS, DISPUTES]
    with book.snapshot() as connection:
        if subject.round is not None:
            _vouch_for_round(connection, subject.table, subject.round)
        head = heads(connection, [stream]).get(stream, 0)
    # A stream that is stuck has no settlement to show, and is judged from its events all the same.
    with suppress(UnavailableError):
        wait_for(book, {stream: head}, _SETTLING_SECONDS)
    sealed = seal(book, only=streams).sealed
    with book.snapshot() as connection:
        pack = _gathered(book, connection, by, subject, sealed, streams)
        check_texts(pack)
        ends = heads(connection, streams)
        for name in streams:
            _check_chain(connection, name, _first_needed(pack, name), ends.get(name, 0), sealed)
    return pack


def _vouch_for_round(connection: Connection, table: str, round: str) -> None:
    """Refuse early, and before a tampered body is parsed."""
    links_of(connection, read_topics(connection, table_stream(table), [round]))
    finished_dossier(connection, table, round)


def _gathered(
    book: Book,
    connection: Connection,
    by: str,
    subject: _Subject,
    sealed: Sealed,
    streams: Sequence[str],
) -> Pack:
    table, dispute = subject.table, subject.dispute
    cited = amendments.search(book, dispute=dispute, limit=MAX_LIMIT)["items"] if dispute else []
    # A round that the book lacked is entered by an amendment. A span of rounds is not spelled out.
    entered = [a["round"] for a in cited if a["status"] == "approved" and a["table"] == table]
    round_ids = dict.fromkeys(filter(None, [subject.round, *entered]))
    rounds = [packed_round(connection, table, round) for round in round_ids]
    ids = {each["id"] for each in cited}.union(*(_amendments_of(book, r) for r in rounds))
    of_dispute = links_of(connection, read_topics(connection, DISPUTES, filter(None, [dispute])))
    of_amendments = links_of(connection, read_topics(connection, AMENDMENTS, ids))
    sealed_heads = {name: sealed.heads[name] for name in streams if name in sealed.heads}
    return Pack(
        casino=book.settings.casino,
        timezone=book.calendar.zone.key,
        made_at=connection.execute("SELECT now()").fetchall()[0][0],
        made_by=by,
        table=table,
        round=subject.round,
        dispute=dispute,
        rounds=rounds,
        dispute_events=of_dispute,
        amendment_events=of_amendments,
        texts=texts_named(connection, [*of_dispute, *of_amendments]),
        seal=SealCited(sealed.number, sealed.digest, sealed_heads),
    )


def _amendments_of(book: Book, packed: PackedRound) -> set[str]:
    """Those that changed it, from the log; and those only proposed, or rejected."""
    links: list[Link] = [*packed.table_events, *packed.events]
    found = amendments.search(book, table=packed.table, round=packed.round, limit=MAX_LIMIT)
    applied = {link.body["amendment"] for link in links if "amendment" in link.body}
    return applied | {each["id"] for each in found["items"]}


def _first_needed(pack: Pack, stream: str) -> int:
    """Where the check starts. It runs to the head, so that a later event cannot be hidden."""
    if stream in (AMENDMENTS, DISPUTES):
        return 1
    return min((link.seq for link in pack.links() if link.stream == stream), default=1)


def _check_chain(connection: Connection, stream: str, first: int, end: int, sealed: Sealed) -> None:
    head = sealed.heads.get(stream, START)
    start = stored_head(connection, stream, min(first - 1, head.seq))
    chain = Chain(stream, start or START)
    if chain.advance(connection, head.seq) != head:
        raise ProofError(f"{stream}: among {span_of(1, head.seq)}, some are not as sealed.")
    chain.advance(connection, end)
