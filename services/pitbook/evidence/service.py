"""Making an evidence pack. It is signed only once its chains are seen to pass through the seals."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec
from msgspec import UNSET

from pitbook.amendments import queries as amendments
from pitbook.amendments.events import AMENDMENTS
from pitbook.disputes.events import DISPUTES, AboutPlay
from pitbook.disputes.queries import no_such_dispute
from pitbook.errors import ConflictError, InvalidError, UnavailableError
from pitbook.evidence.events import EvidenceExported
from pitbook.evidence.gathering import (
    HISTORY_TYPES,
    is_settled,
    links_of,
    packed_round,
    refuse_if_in_play,
    texts_named,
)
from pitbook.evidence.one_bettor import for_one_bettor
from pitbook.evidence.printing import printer_of
from pitbook.integrity.chain import START
from pitbook.integrity.keyring import Keyring
from pitbook.integrity.keys import signing_keys
from pitbook.integrity.pack import PACK, Link, Pack, PackedRound, SealCited, check_texts
from pitbook.integrity.seal import Sealed
from pitbook.integrity.sealing import seal
from pitbook.integrity.signed_pdf import sign_pdf
from pitbook.integrity.signing import ProofError, canonical, sign
from pitbook.integrity.topic_index import check_as_sealed, check_whole, keep_indexes
from pitbook.log.book import Book
from pitbook.log.checkpoints import wait_for
from pitbook.log.database import Connection, database_now
from pitbook.log.paging import MAX_LIMIT
from pitbook.log.publishing import publish_event
from pitbook.log.reading import heads, read_topics
from pitbook.rounds.reading import read_round
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message
from pitbook_domain.streams import TABLE, settlement_stream, table_stream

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
    player: str | None = None


def round_evidence(
    book: Book,
    by: str,
    table: str,
    round: str,
    format: str = "json",
    lang: str = "en",
    player: str | None = None,
) -> Download:
    return _evidence(book, by, _Subject(table, round, None, player), format, lang)


def dispute_evidence(
    book: Book,
    by: str,
    dispute_id: str,
    format: str = "json",
    lang: str = "en",
    player: str | None = None,
) -> Download:
    with book.connection() as connection:
        records = read_topics(connection, DISPUTES, [dispute_id])
        if not records:
            raise no_such_dispute(dispute_id)
        with _refusing_a_broken_book():
            told = [link.stored for link in links_of(connection, records)]
    about = next(event for event in reversed(told) if isinstance(event, AboutPlay))
    return _evidence(book, by, _Subject(about.table, about.round, dispute_id, player), format, lang)


def _evidence(book: Book, by: str, subject: _Subject, format: str, lang: str) -> Download:
    if format not in MEDIA_TYPES:
        raise InvalidError(Message("The format is json or pdf."), "format")
    with _refusing_a_broken_book():
        keyring = signing_keys(book)
        pack = _checked_pack(book, by, subject, keyring)
    print_with = printer_of(pack, keyring.public, lang) if format == "pdf" else None
    fields = msgspec.to_builtins(pack) | {"rotations": keyring.rotations}
    # A long round's pack takes hundreds of megabytes, which the next steps need.
    del pack
    content = canonical(sign(keyring, PACK, fields))
    del fields
    if print_with:
        content = sign_pdf(keyring, print_with(content))
    table, round, dispute, player = subject
    exported = EvidenceExported(table, format, round or UNSET, dispute or UNSET, player or UNSET)
    publish_event(book, by, exported)
    name = re.sub(
        "[^A-Za-z0-9_-]+", "_", "-".join(filter(None, (dispute or f"{table}-{round}", player)))
    )
    return Download(f"evidence-{name}.{format}", MEDIA_TYPES[format], content)


@contextmanager
def _refusing_a_broken_book() -> Iterator[None]:
    try:
        yield
    except ProofError as error:
        refusal = Message("No evidence is signed: {fault} Run: pitbook verify", fault=str(error))
        raise ConflictError(refusal) from error


def _checked_pack(book: Book, by: str, subject: _Subject, keyring: Keyring) -> Pack:
    stream = table_stream(subject.table)
    streams = [stream, settlement_stream(subject.table), AMENDMENTS, DISPUTES]
    with book.snapshot() as connection:
        if subject.round is not None:
            _refuse_early(connection, subject.table, subject.round)
        head = heads(connection, [stream]).get(stream, 0)
    # A stream that is stuck has no settlement to show, and is judged from its events all the same.
    with suppress(UnavailableError):
        wait_for(book, {stream: head}, _SETTLING_SECONDS, in_a_request=True)
    # Before the seal, since an index counts only where it is behind one.
    keep_indexes(book, only=streams)
    sealed = seal(book, only=streams).sealed
    with book.snapshot() as connection:
        pack = _gather(book, connection, by, subject, sealed, streams)
        check_texts(pack)
        _check_links(connection, keyring, pack)
        return for_one_bettor(connection, pack, subject.player) if subject.player else pack


def _refuse_early(connection: Connection, table: str, round: str) -> None:
    """Before anything is sealed, and before a tampered body is parsed."""
    links_of(connection, read_topics(connection, table_stream(table), [round]))
    refuse_if_in_play(read_round(connection, table, round))


def _gather(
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
        made_at=database_now(connection),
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


def _check_links(connection: Connection, keyring: Keyring, pack: Pack) -> None:
    """Each event of the pack is in a sealed chain, and no event that belongs in it is hidden."""
    rounds = [packed.round for packed in pack.rounds]
    applied = {link.body["amendment"] for link in pack.links() if "amendment" in link.body}
    topics = {
        table_stream(pack.table): rounds,
        settlement_stream(pack.table): rounds,
        AMENDMENTS: sorted(applied | {str(link.topic) for link in pack.amendment_events}),
        DISPUTES: [pack.dispute] if pack.dispute else [],
    }
    is_corrected = any(link.type == type_of(TableAmended) for link in pack.links())
    if not all(is_settled(packed.dossier, packed.settlements) for packed in pack.rounds):
        # Such a round was put together from the events around it, so all of those are checked.
        stream = table_stream(pack.table)
        check_whole(connection, stream, pack.seal.heads.get(stream, START))
    for stream, wanted in topics.items():
        types = HISTORY_TYPES if is_corrected and stream.startswith(TABLE) else ()
        end = pack.seal.heads.get(stream, START)
        sealed = check_as_sealed(connection, keyring, stream, end, wanted, types) if wanted else ()
        for link in pack.links():
            if link.stream == stream and link.hash not in sealed:
                raise ProofError(f"{stream}: event {link.seq} is not as sealed.")
