"""Reading from the log all that bears on some rounds, and nothing of any other."""

from collections.abc import Iterable, Sequence

import msgspec

from pitbook.errors import ConflictError
from pitbook.integrity.chain import Chain, stored_end
from pitbook.integrity.pack import Link, PackedRound, Text, is_setup_of
from pitbook.integrity.seal import ChainEnd
from pitbook.integrity.signing import ProofError
from pitbook.integrity.topic_index import SETUP_TYPES
from pitbook.log.blobs import read_salts, read_texts
from pitbook.log.database import Connection
from pitbook.log.reading import read_last_of_types, read_topics, read_types
from pitbook.log.records import Record
from pitbook.rounds.dossiers import read_dossiers
from pitbook.rounds.logged import events_of
from pitbook.rounds.reading import read_round
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import RulesChanged, TableClosed, TableOpened
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.round.rebuilt import setup_from
from pitbook_domain.round.reckoning import Reckoning, judged_through
from pitbook_domain.station import station_after
from pitbook_domain.streams import settlement_stream, table_stream

# What a corrected table's rules follow from. Shuffles and dealers are many, and bear on no money.
HISTORY_TYPES = (type_of(TableOpened), type_of(RulesChanged), type_of(TableAmended))
_TEXT_FIELDS = ("claim", "note", "reason", "file_name")


def refuse_if_in_play(reckoning: Reckoning) -> None:
    if reckoning.verdict.hides_cards or reckoning.secrets:
        round = quoted(reckoning.dossier.round)
        raise ConflictError(
            Message("Round {round} is still being played. Ask once it has ended.", round=round)
        )


def packed_round(connection: Connection, table: str, round: str) -> PackedRound:
    events = links_of(connection, read_topics(connection, table_stream(table), [round]))
    settlements = links_of(connection, read_topics(connection, settlement_stream(table), [round]))
    standing = read_round(connection, table, round)
    refuse_if_in_play(standing)
    dossier = standing.dossier
    del standing
    if not is_settled(dossier, settlements):
        # No sealed verdict vouches for what the projection says of the rest of the table.
        dossier = read_dossiers(connection, table, [round], by_log_alone=True)[round]
    packed = PackedRound(
        table=table,
        round=round,
        result={},
        setup=dossier.setup,
        table_events=links_of(connection, _table_events(connection, dossier)),
        events=events,
        abandoned=dossier.abandoned,
        impossible=dossier.impossible,
        settlements=settlements,
        decimals=dossier.setup.unit.decimals,
        pauses=dossier.pauses,
        after_a_move=dossier.after_a_move,
        table_opened=dossier.table_opened,
    )
    # In a round of 50,000 events, each copy is tens of megabytes.
    del dossier
    reckoning = packed.as_settled()
    refuse_if_in_play(reckoning)
    packed.result = dict(describe_reckoning(reckoning))
    return packed


def is_settled(dossier: Dossier, settlements: Sequence[Link]) -> bool:
    """Whether its latest settlement is of just these events and marks."""
    judged = (link.body["through"] for link in settlements)
    return max(judged, default=0) == judged_through(dossier)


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
    """Staff's own words. An amendment's other blobs speak of other rounds."""
    names = [
        name
        for event in (link.stored for link in links)
        for field in _TEXT_FIELDS
        if (name := getattr(event, field, None))
    ]
    texts, salts = read_texts(connection, names), read_salts(connection, names)
    return {n: Text(salt.hex(), texts[n]) if (salt := salts.get(n)) else None for n in names}


def _table_events(connection: Connection, dossier: Dossier) -> list[Record]:
    """The last of each kind before the round and, if they were corrected, the rules' history."""
    stream, first = table_stream(dossier.table), dossier.events[0].seq
    last = read_last_of_types(connection, stream, SETUP_TYPES, first)
    shown = [r for r in last if r.type not in (type_of(TableClosed), type_of(TableAmended))]
    is_corrected = any(record.type == type_of(TableAmended) for record in last)
    if is_corrected and not is_setup_of(dossier.setup, events_of(shown)):
        shown = sorted({*shown, *read_types(connection, stream, HISTORY_TYPES, through=first)})
    station = station_after(events_of(shown))
    setup = station and setup_from(station.setup, dossier.events[0])
    has_its_dealer = is_corrected or (setup and setup.dealer == dossier.setup.dealer)
    if not (has_its_dealer and is_setup_of(dossier.setup, events_of(shown))):
        raise ProofError(f"{stream}: the setup of round {quoted(dossier.round)} is not the log's.")
    return shown
