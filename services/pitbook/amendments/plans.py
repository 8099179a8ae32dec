"""From a request to a plan: its changes, checked against the log, and the rounds they are for."""

import secrets
from datetime import UTC, datetime
from typing import NoReturn

from msgspec import Struct, field

from pitbook.amendments.outside import station_events
from pitbook.amendments.request import Request
from pitbook.amendments.selection import dossiers_near_span
from pitbook.errors import ConflictError, InvalidError, NotFoundError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.reading import last_position, read_ids, read_topics
from pitbook.recording.histories import read_unit
from pitbook.rounds.logged import AMENDED, events_of, no_such_table, read_outside_events
from pitbook.rounds.reading import no_such_round, read_rounds
from pitbook_domain.amending import asked
from pitbook_domain.amending.asked import Asked, ChangeError, read_changes
from pitbook_domain.amending.drafting import Draft
from pitbook_domain.amending.separating import Separation, later_events, separation_of
from pitbook_domain.amending.stations import Stations
from pitbook_domain.book_events import Began, Enter, Refund, RoundAmended, RoundChange, Void
from pitbook_domain.corrections import positioned
from pitbook_domain.errors import Fault, Message, joined, quoted, term
from pitbook_domain.events import Event, RoundEvent
from pitbook_domain.round.amended import as_amended, first_event
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.judge import is_open
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.story import story_of
from pitbook_domain.streams import TABLE, name_of


class Plan(Struct):
    amendment: str
    stream: str
    # None at a cage.
    currency: str | None
    # The head of the stream when the plan was made. What comes later may make it stale.
    basis: int
    changes: list[RoundChange]
    # Each of these gets the changes. With none, they are made outside rounds.
    rounds: list[str]
    # Of a round that is entered.
    setup: Setup | None = None
    # Rounds of a span that are left alone because they are still being played.
    left_open: int = 0
    # Where the changes correct when its one round began.
    began: Began | None = None
    # Where they strike a later round's events, to enter them under another id.
    separation: Separation | None = None
    # Of a round that is entered: others with the same cards, which its proposer has told apart.
    distinct_from: list[str] = field(default_factory=list)

    @property
    def table(self) -> str | None:
        return name_of(self.stream) if self.stream.startswith(TABLE) else None


def plan_of(book: Book, connection: Connection, request: Request) -> Plan:
    request.check()
    stream = request.stream
    head = last_position(connection, stream)
    if not head:
        if request.table:
            raise no_such_table(request.table)
        cause = Message("The book has no cage {cage}.", cage=quoted(request.cage))
        raise NotFoundError(cause, "cage")
    unit = read_unit(connection, stream) if request.table else None
    currency = unit.code if unit else None
    plan = Plan(f"A-{secrets.token_hex(5)}", stream, currency, head, [], [])
    place = {"table" if request.table else "cage": name_of(stream)}
    draft = Draft(plan.amendment, place, unit, book.calendar, datetime.now(UTC), [])
    try:
        changes = read_changes(request.changes)
        if request.round:
            _plan_round(connection, plan, draft, request.round, changes)
        elif request.is_span:
            _plan_span(connection, plan, request, changes)
        else:
            _plan_outside_rounds(connection, plan, draft, changes)
    except ChangeError as error:
        _refuse(error)
    return plan


def _plan_round(
    connection: Connection, plan: Plan, draft: Draft, round: str, changes: list[Asked]
) -> None:
    table = name_of(plan.stream)
    reckoning = read_rounds(connection, table, [round]).get(round)
    enters = isinstance(changes[0], asked.AskedEnter)
    if reckoning is None and not enters:
        raise no_such_round(table, round)
    dated_by = []
    if reckoning is not None:
        if enters:
            raise _already_there(round)
        _refuse_if_in_play(reckoning, changes)
        if len(changes) == 1 and isinstance(changes[0], asked.AskedSeparate):
            _plan_separation(connection, plan, reckoning, changes[0])
            return
        dossier = reckoning.dossier
        draft.events = list(as_amended(dossier).events)
        first = first_event(dossier)
        dated_by = [event for event in draft.events if event.id == first.id]
        dated_by = dated_by or draft.events[:1]
        draft.taken = {event.id for event in story_of(dossier.events)[0]}
        named = events_of(read_ids(connection, plan.stream, _ids_named(changes) - draft.taken))
        draft.earlier = {event.id: event for event in named if event.seq < dossier.events[0].seq}
    draft.place["round"] = round
    plan.rounds, plan.changes = [round], draft.spell_out(changes)
    if isinstance(changes[0], asked.AskedEnter):
        plan.distinct_from = changes[0].distinct_from
    if isinstance(entered := plan.changes[0], Enter):
        plan.setup = Stations(station_events(connection, table)).at(entered.events[0].at).setup
    for was in dated_by:
        for now in draft.events:
            if now.id == was.id and now.at != was.at:
                plan.began = Began(now.at, now.gaming_day)


def _refuse_if_in_play(reckoning: Reckoning, changes: list[Asked]) -> None:
    """A correction's preview would show the cards, or what they decide."""
    round = quoted(reckoning.dossier.round)
    if reckoning.verdict.hides_cards and not all(isinstance(c, asked.AskedVoid) for c in changes):
        cause = Message(
            "Round {round} is still being played, so it can only be voided.", round=round
        )
        raise ConflictError(cause, "round")
    remedies = asked.AskedVoid | asked.AskedRefund | asked.AskedAdjust
    if reckoning.secrets and not all(isinstance(change, remedies) for change in changes):
        cause = Message(
            "Round {round} has a face-down card that may still be in play. Correct it once it has "
            "ended, or once the table has moved on and ten minutes have passed.",
            round=round,
        )
        raise ConflictError(cause, "round")


def _plan_separation(
    connection: Connection, plan: Plan, reckoning: Reckoning, change: asked.AskedSeparate
) -> None:
    table, later = reckoning.dossier.table, later_events(reckoning, change)
    if read_topics(connection, plan.stream, [change.round]):
        raise _already_there(change.round)
    setup = Stations(station_events(connection, table)).at(later[0].at).setup
    plan.separation = separation_of(reckoning, later, change.round, setup)
    plan.rounds, plan.changes = [reckoning.dossier.round], list(plan.separation.strikes)


def _already_there(round: str) -> ConflictError:
    return ConflictError(
        Message("The book already has round {round}.", round=quoted(round)), "round"
    )


def _plan_span(connection: Connection, plan: Plan, request: Request, changes: list[Asked]) -> None:
    if len(changes) > 1 or not isinstance(changes[0], asked.AskedVoid | asked.AskedRefund):
        cause = Message("A span of rounds takes one void, or one refund.")
        raise ChangeError(len(changes), cause, "op")
    voids = isinstance(changes[0], asked.AskedVoid)
    plan.changes = [Void() if voids else Refund()]
    table, start, end, shoe = name_of(plan.stream), request.start, request.end, request.shoe
    for dossier in dossiers_near_span(connection, table, request):
        at, record = first_event(dossier).at, as_amended(dossier)
        if (start and at < start) or (end and at >= end) or shoe not in (None, record.setup.shoe):
            continue
        if voids or not is_open(record):
            plan.rounds.append(dossier.round)
        else:
            plan.left_open += 1
    if not plan.rounds:
        cause = Message("Table {table} has no finished round in this span.", table=quoted(table))
        raise InvalidError(cause, "shoe" if shoe else "from")


def _plan_outside_rounds(
    connection: Connection, plan: Plan, draft: Draft, changes: list[Asked]
) -> None:
    named = events_of(read_ids(connection, plan.stream, _ids_named(changes)))
    draft.taken = {event.id for event in named}
    draft.of_rounds = {
        event.id: event
        for event in named
        if isinstance(event, RoundEvent) and not isinstance(event, RoundAmended)
    }
    events: list[Event] = read_outside_events(connection, plan.stream, [AMENDED])
    events += (e for e in named if not isinstance(e, RoundEvent) and e.type != AMENDED)
    for position, event in positioned(sorted(events, key=lambda event: event.seq)):
        draft.events.append(event)
        draft.positions[event.id] = position
    plan.changes = draft.spell_out(changes)


def _ids_named(changes: list[Asked]) -> set[str]:
    ids = set()
    for change in changes:
        if isinstance(change, asked.AskedReplace | asked.AskedStrike):
            ids.add(change.event)
        elif isinstance(change, asked.AskedInsert):
            ids |= {change.after, str(change.fields.get("id", ""))}
    return ids


def _refuse(error: ChangeError) -> NoReturn:
    place = [Message("Change {number}", number=error.row)] if error.row else []
    if error.field:
        place.append(joined(map(term, error.field.split(".")), "."))
    detail = Message("{place}: {cause}", place=joined(place), cause=error.message)
    raise InvalidError(detail, faults=[Fault(error.row, error.field, error.message)]) from None
