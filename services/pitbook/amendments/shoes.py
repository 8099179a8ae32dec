"""What corrected cards, shuffles or decks do to the findings of impossible cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from pitbook.amendments.outside import AMENDED
from pitbook.log.database import Connection
from pitbook.log.reading import END, read_topics
from pitbook.rounds.dossiers import read_outside_events, round_events_of
from pitbook_domain.amending.recount import recount
from pitbook_domain.amending.stations import Stations
from pitbook_domain.book_events import RoundAmended, TableAmended
from pitbook_domain.events import END_TYPES, Event, RoundEvent, ShoeShuffled
from pitbook_domain.round.dealing import masked
from pitbook_domain.round.dossier import Mark
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import table_stream

# No shoe lasts this long. The feed has stopped sending shuffles, and counting again is futile.
MAX_SHOE_EVENTS = 200_000

_ROUNDS_BETWEEN = """
    SELECT DISTINCT topic FROM events
    WHERE stream = %s AND seq >= %s AND seq < %s AND topic IS NOT NULL
"""


@dataclass
class Recounted:
    # For each round whose impossible cards change: all that it now has.
    impossible: dict[str, tuple[Mark, ...]] = field(default_factory=dict)
    # What changes in the count of the shoe in play.
    dealt: dict[str, int] | None = None


def recount_shoes(
    connection: Connection,
    table: str,
    amendment: RoundAmended | TableAmended,
    first: int,
    last: int,
) -> Recounted:
    """Count each shoe that positions `first` to `last` touch, with and without an amendment."""
    stream, head = table_stream(table), amendment.seq
    types = (*STATION_TYPES, "card_burned", AMENDED)
    outside = read_outside_events(connection, stream, types, through=head - 1)
    before = after = Stations(outside)
    if isinstance(amendment, TableAmended):
        after = Stations([*outside, amendment])
    if not (_shuffles(before) or _shuffles(after)):
        return Recounted()
    recounted = Recounted()
    for since, until in pairwise([1, *sorted(_shuffles(before) & _shuffles(after)), END]):
        if until <= first or since > last or min(until, head) - since > MAX_SHOE_EVENTS:
            continue
        rounds = _rounds_between(connection, stream, since, min(until, head), amendment)
        was = recount(before, rounds.values(), since, until)
        if isinstance(amendment, RoundAmended) and amendment.round in rounds:
            rounds[amendment.round].append(amendment)
        now = recount(after, rounds.values(), since, until)
        for round in {**was.impossible, **now.impossible}:
            marks = now.impossible.get(round, ())
            if _cards(marks) != _cards(was.impossible.get(round, ())):
                recounted.impossible[round] = marks
        if until == END:
            recounted.dealt = _difference(now.dealt, was.dealt)
    return recounted


def _shuffles(stations: Stations) -> set[int]:
    return {position for position, event in stations.events if isinstance(event, ShoeShuffled)}


def _rounds_between(
    connection: Connection, stream: str, since: int, until: int, amendment: Event
) -> dict[str, list[RoundEvent]]:
    names = [name for (name,) in connection.execute(_ROUNDS_BETWEEN, (stream, since, until))]
    rounds: dict[str, list[RoundEvent]] = defaultdict(list)
    for event in round_events_of(read_topics(connection, stream, names)):
        rounds[event.round].append(event)
    # The amendment is there for all to read, so no card that may be secret has a part in it.
    own = amendment.round if isinstance(amendment, RoundAmended) else None
    return {
        name: events if name == own or _has_ended(events) else list(map(masked, events))
        for name, events in rounds.items()
    }


def _has_ended(events: Iterable[Event]) -> bool:
    return any(event.type in END_TYPES for event in events)


def _cards(marks: Iterable[Mark]) -> list[tuple[str, str | None]]:
    return [(mark.event, mark.card) for mark in marks]


def _difference(now: Counter[str], was: Counter[str]) -> dict[str, int] | None:
    changed = {card: now[card] - was[card] for card in sorted({*now, *was})}
    return {card: copies for card, copies in changed.items() if copies} or None
