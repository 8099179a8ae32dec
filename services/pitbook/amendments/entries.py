"""The events outside rounds that an amendment names, as its proposer saw them."""

from pitbook.amendments.plans import Plan
from pitbook.amendments.state import read_amendment
from pitbook.amendments.storing import load
from pitbook.log.database import Connection
from pitbook.log.reading import read_ids
from pitbook.rounds.logged import AMENDED, events_of, read_outside_events
from pitbook_domain.book_events import Insert, Replace, Strike
from pitbook_domain.corrections import corrected, named_by
from pitbook_domain.events import Event, RoundEvent


def entries_changed(
    connection: Connection, amendment_id: str
) -> list[tuple[Event | None, Event | None]]:
    """For each change: the event before it and after. None where it is inserted or struck."""
    plan = load(connection, read_amendment(connection, amendment_id).proposal.plan, Plan)
    events = read_outside_events(connection, plan.stream, [AMENDED], through=plan.basis)
    named = events_of(read_ids(connection, plan.stream, named_by(plan.changes)))
    events += (e for e in named if not isinstance(e, RoundEvent) and e.type != AMENDED)
    standing = {event.id: event for event in corrected(sorted(events, key=lambda e: e.seq))}
    pairs: list[tuple[Event | None, Event | None]] = []
    for change in plan.changes:
        match change:
            case Replace():
                pairs.append((standing.get(change.event), change.corrected))
                standing[change.event] = change.corrected
            case Strike():
                pairs.append((standing.get(change.event), None))
            case Insert():
                pairs.append((None, change.inserted))
                standing[change.inserted.id] = change.inserted
    return pairs
