"""Reading from the log all that bears on some rounds, and nothing of any other."""

from collections.abc import Iterable, Sequence

import msgspec

from pitbook.errors import ConflictError
from pitbook.integrity.chain import Chain, stored_end
from pitbook.integrity.pack import Link, PackedRound, Text, is_setup_of
from pitbook.integrity.seal import ChainEnd
from pitbook.integrity.signing import ProofError
from pitbook.log.blobs import read_texts
from pitbook.log.database import Connection
from pitbook.log.reading import read_last_of_types, read_topics, read_types
from pitbook.log.records import Record
from pitbook.rounds.dossiers import events_of, require_dossier
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import RulesChanged, TableClosed, TableOpened
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.judge import judge
from pitbook_domain.round.view import describe_reckoning
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import settlement_stream, table_stream

# What a corrected table's rules follow from. Shuffles and dealers are many, and bear on no money.
HISTORY_TYPES = tuple(map(type_of, (TableOpened, RulesChanged, TableAmended)))
_TEXT_FIELDS = ("claim", "note", "reason")


def finished_dossier(connection: Connection, table: str, round: str) -> Dossier:
    dossier = require_dossier(connection, table, round)
    if judge(dossier).hides_cards:
        raise ConflictError(
            Message(
                "Round {round} is still being played. Ask once it has ended.", round=quoted(round)
            )
        )
    return dossier


def packed_round(connection: Connection, table: str, round: str) -> PackedRound:
    dossier = finished_dossier(connection, table, round)
    settlements = read_topics(connection, settlement_stream(table), [round])
    packed = PackedRound(
        table=table,
        round=round,
        result={},
        setup=dossier.setup,
        table_events=links_of(connection, _table_events(connection, dossier)),
        events=links_of(connection, read_topics(connection, table_stream(table), [round])),
        abandoned=dossier.abandoned,
        impossible=dossier.impossible,
        settlements=links_of(connection, settlements),
        decimals=dossier.setup.unit.decimals,
    )
    packed.result = describe_reckoning(packed.as_settled())
    return packed


def links_of(connection: Connection, records: Sequence[Record]) -> list[Link]:
    """Raises ProofError for an event that does not follow from the hash before it."""
    links = []
    hashes = {(record.stream, record.seq): record.hash.hex() for record in records}
    for record in records:
        stream, seq = record.stream, record.seq
        known = hashes.get((stream, seq - 1))
        before = ChainEnd(seq - 1, known) if known else stored_end(connection, stream, seq - 1)
        if before is None:
            raise ProofError(f"{stream}: event {seq - 1} is missing.")
        Chain(stream, before).take([record])
        # As stored, in whatever format: that is what was hashed.
        body = msgspec.json.decode(record.body)
        links.append(Link(*record[:7], body, before.hash, record.hash.hex()))
    return links


def texts_named(connection: Connection, links: Iterable[Link]) -> dict[str, Text | None]:
    names = [link.body[field] for link in links for field in _TEXT_FIELDS if link.body.get(field)]
    texts = read_texts(connection, names)
    query = "SELECT digest, salt FROM blobs WHERE digest = ANY(%s) AND salt IS NOT NULL"
    salts: dict[str, bytes] = dict(connection.execute(query, (names,)))
    return {n: Text(salts[n].hex(), texts[n]) if n in salts else None for n in names}


def _table_events(connection: Connection, dossier: Dossier) -> list[Record]:
    """The last of each kind before the round and, if they were corrected, the rules' history."""
    stream, first = table_stream(dossier.table), dossier.events[0].seq
    last = read_last_of_types(connection, stream, STATION_TYPES, first)
    if is_setup_of(dossier.setup, events_of(last)):
        return [record for record in last if record.type != type_of(TableClosed)]
    return sorted({*last, *read_types(connection, stream, HISTORY_TYPES, through=first)})
