"""Putting rounds' dossiers together, exactly as the worker does, however far behind it is.

A round's events come from the log. What only its table can see comes from the projection, and
from folding the events that are not projected yet. So the cost does not grow with the table's past.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime

from pitbook.log.database import Connection
from pitbook.log.reading import END, read_ids, read_last_of_types, read_page, read_topics
from pitbook.log.records import Record
from pitbook.rounds.logged import events_of, read_station, round_events_of
from pitbook.rounds.projection import Projected, read_projected
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import BetPlaced, CardDealt, CardRevealed, RoundEvent, ShoeShuffled
from pitbook_domain.round.amended import before
from pitbook_domain.round.dossier import Dossier
from pitbook_domain.station import Station
from pitbook_domain.streams import table_stream
from pitbook_domain.table import TableFold, TableState

_PAGE_EVENTS = 400


def read_dossiers(
    connection: Connection, table: str, rounds: Iterable[str], *, by_log_alone: bool = False
) -> dict[str, Dossier]:
    """In the order in which they began. For what a round is owed, use `reading.read_rounds`."""
    stream, wanted = table_stream(table), set(rounds)
    if not wanted:
        return {}
    # The projection first: the log can only be ahead of it.
    projected = None if by_log_alone else read_projected(connection, stream, wanted)
    own = round_events_of(read_topics(connection, stream, wanted))
    if not own:
        return {}
    if projected is None or any(
        e.seq <= projected.seq and e.round not in projected.dossiers for e in own
    ):
        projected = _from_the_shuffle(connection, table, own[0].seq, None)
    elif own[0].seq > projected.seq:
        projected = _from_the_shuffle(connection, table, own[0].seq, projected)
    for event in own:
        if event.seq <= projected.seq:
            projected.dossiers[event.round].events.append(event)
    found = _Lag(connection, table, wanted, projected).fold(own)
    return {round: found[round] for round in dict.fromkeys(event.round for event in own)}


def as_known_at(connection: Connection, dossier: Dossier, moment: datetime) -> Dossier:
    """The dossier without what was recorded after a time. It has no events if all were."""
    marks = (dossier.abandoned, *dossier.impossible, *(pause.abandoned for pause in dossier.pauses))
    ids = {event.id for event in dossier.events} | {mark.event for mark in marks if mark}
    records = read_ids(connection, table_stream(dossier.table), ids)
    return before(dossier, min((r.seq for r in records if r.recorded_at > moment), default=END))


def _from_the_shuffle(
    connection: Connection, table: str, first_seq: int, projected: Projected | None
) -> Projected:
    """Where to fold from. Nothing before the last shuffle bears on a round, so that is skipped."""
    shuffles = read_last_of_types(
        connection, table_stream(table), [type_of(ShoeShuffled)], first_seq
    )
    seq = (shuffles[0].seq if shuffles else first_seq) - 1
    if projected and (seq <= projected.seq or (projected.state.shoe and not shuffles)):
        return projected
    (opening,) = events_of(read_page(connection, table_stream(table), limit=1))
    state = TableState(read_station(connection, table, seq), first_opened=opening.at)
    return Projected(seq, state, {})


class _Lag:
    """Folds the events past the projection, for as long as they can tell on the wanted rounds."""

    def __init__(
        self, connection: Connection, table: str, wanted: set[str], projected: Projected
    ) -> None:
        self._connection, self._table, self._wanted = connection, table, wanted
        self._seq, self._state, self._known = projected
        self._others: dict[str, Dossier] = {}
        self._asked: set[str] = set()
        self._fold = TableFold(table, self._state, self)

    def fold(self, own: Sequence[RoundEvent]) -> dict[str, Dossier]:
        stream = table_stream(self._table)
        firsts = {event.round: event for event in reversed(own)}.values()
        cards = (e for e in own if isinstance(e, CardDealt | CardRevealed | BetPlaced))
        needed = max(event.seq for event in (*firsts, *cards))
        while (self._seq < needed or self._is_unfinished()) and (
            page := read_page(self._connection, stream, self._seq, _PAGE_EVENTS)
        ):
            self._recall_others(page)
            for event in events_of(page):
                self._fold.apply(event)
            self._seq = page[-1].seq
        for event in own:
            if event.seq > self._seq:
                self._fold.apply(event)
        return self._known | self._fold.dossiers

    def dossier(self, round: str) -> Dossier | None:
        if round not in self._wanted and round not in self._asked:
            self._recall({round})
        return self._known.get(round) or self._others.get(round)

    def station(self, through_seq: int) -> Station:
        return read_station(self._connection, self._table, through_seq)

    def _is_unfinished(self) -> bool:
        return not self._wanted.isdisjoint((self._state.in_play, *self._state.waiting))

    def _recall_others(self, page: Sequence[Record]) -> None:
        """The fold asks only whether they had begun, been dealt or ended. It keeps none long."""
        named = {record.topic for record in page if record.topic is not None} - self._wanted
        folded = self._fold.dossiers
        for round in folded.keys() - named - self._wanted:
            del folded[round]
        self._others, self._asked = {}, set()
        self._recall(named - folded.keys())

    def _recall(self, rounds: set[str]) -> None:
        self._asked |= rounds
        records = read_topics(self._connection, table_stream(self._table), rounds)
        setup = self._state.station.setup
        for event in round_events_of(record for record in records if record.seq <= self._seq):
            if event.round not in self._others:
                self._others[event.round] = Dossier(self._table, event.round, setup, [])
            self._others[event.round].events.append(event)
