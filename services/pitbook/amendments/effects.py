"""The events that a plan comes to: its own, and those for other rounds that it reaches."""

from datetime import datetime
from typing import cast

from msgspec import structs

from pitbook.amendments.outside import station_events
from pitbook.amendments.plans import Plan
from pitbook.amendments.selection import dossiers_near_reach
from pitbook.amendments.shoes import Recounted, recount_shoes
from pitbook.log.database import Connection
from pitbook.log.reading import END, read_ids, read_topics
from pitbook.recording.dating import dated
from pitbook.rounds.logged import AMENDED, read_outside_events
from pitbook_domain.amending.stations import Reach, Stations
from pitbook_domain.book_events import (
    Correction,
    Insert,
    Replace,
    RoundAmended,
    Strike,
    TableAmended,
)
from pitbook_domain.catalogue import Affects, types_of
from pitbook_domain.corrections import corrected
from pitbook_domain.events import Event
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.round.dossier import Setup
from pitbook_domain.station import STATION_TYPES
from pitbook_domain.streams import name_of

_SHOE_TYPES = types_of(Event, Affects.SHOE)


class Effects:
    """A plan as it would be applied at `now`, as the event at `seq` of its stream."""

    def __init__(
        self, connection: Connection, plan: Plan, seq: int, now: datetime, calendar: Calendar
    ) -> None:
        self._connection, self._plan, self._seq = connection, plan, seq
        self._table = name_of(plan.stream)
        self._dated = dated(now, calendar)
        self._recounted = Recounted()
        self._reach: Reach | None = None
        self.outside: TableAmended | None = None
        if plan.rounds:
            self._recount_round()
        else:
            self._correct_outside_rounds()

    def on_rounds(self) -> list[RoundAmended]:
        """One event for each round that changes, the plan's own first."""
        plan, recounted = self._plan, self._recounted
        setups = self._setups()
        own = set(plan.rounds)
        rounds = dict.fromkeys([*plan.rounds, *setups, *recounted.impossible])
        events = [
            RoundAmended(
                id=f"{plan.amendment}#{number}",
                table=self._table,
                round=round,
                changes=plan.changes if round in own else [],
                setup=plan.setup if round in own else setups.get(round),
                impossible=recounted.impossible.get(round),
                dealt=recounted.dealt if round in own else None,
                began=plan.began if round in own else None,
                amendment=plan.amendment,
                **self._dated,
            )
            for number, round in enumerate(rounds, 1)
        ]
        if later := plan.separation:
            (left,) = events
            entered = structs.replace(
                left,
                id=f"{plan.amendment}#2",
                round=later.round,
                changes=[later.entered],
                setup=later.setup,
                impossible=later.impossible,
            )
            began = later.entered.events[0].at
            left = structs.replace(left, impossible=later.impossible_left, later_began=began)
            return [left, entered]
        return events

    def _recount_round(self) -> None:
        plan = self._plan
        corrects = any(isinstance(change, Correction) for change in plan.changes)
        # Separated cards have left the shoe all the same.
        if plan.setup or plan.separation or not corrects:
            return
        own = read_topics(self._connection, plan.stream, plan.rounds)
        last = max((r.seq for r in own if r.type.startswith("card_")), default=own[0].seq)
        amendment = structs.replace(self.on_rounds()[0], seq=self._seq)
        self._recounted = recount_shoes(self._connection, self._table, amendment, own[0].seq, last)

    def _correct_outside_rounds(self) -> None:
        plan = self._plan
        self.outside = TableAmended(
            id=plan.amendment,
            changes=cast("list[Correction]", plan.changes),
            table=plan.table,
            cage=None if plan.table else self._table,
            amendment=plan.amendment,
            **self._dated,
        )
        if plan.table is None or not self._types_changed() & {*STATION_TYPES, *_SHOE_TYPES}:
            return
        amendment = structs.replace(self.outside, seq=self._seq)
        events = station_events(self._connection, self._table, self._seq - 1)
        self._before, self._after = Stations(events), Stations([*events, amendment])
        self._reach = self._before.reach(self._after)
        if touched := self._shoe_positions():
            first, last = min(touched), max(touched)
            self._recounted = recount_shoes(self._connection, self._table, amendment, first, last)
            self.outside.dealt = self._recounted.dealt

    def _types_changed(self) -> set[str]:
        """The types of the events that the plan changes. One that it strikes may be an insert."""
        plan = self._plan
        types = {c.inserted.type for c in plan.changes if isinstance(c, Insert)}
        named = {c.event for c in plan.changes if isinstance(c, Replace | Strike)}
        records = read_ids(self._connection, plan.stream, named)
        types.update(record.type for record in records)
        if len(records) < len(named):
            earlier = read_outside_events(self._connection, plan.stream, [AMENDED])
            types.update(event.type for event in corrected(earlier) if event.id in named)
        return types

    def _shoe_positions(self) -> list[int]:
        """Where the plan changes a burned card, a shuffle or the number of decks."""
        plan = self._plan
        named = {c.event for c in plan.changes if isinstance(c, Replace | Strike)}
        records = read_ids(self._connection, plan.stream, named)
        positions = [record.seq for record in records if record.type in _SHOE_TYPES]
        positions += (p for p, e in self._before.events if e.id in named and e.type in _SHOE_TYPES)
        for change in plan.changes:
            if isinstance(change, Insert) and change.inserted.type in _SHOE_TYPES:
                positions.append(change.after_seq)
        if self._reach and self._before.differs_in_decks(self._after):
            positions += (self._reach.after_seq, self._reach.through_seq or END)
        return positions

    def _setups(self) -> dict[str, Setup]:
        """The corrected setup of each earlier round that was played under another."""
        if self._reach is None:
            return {}
        setups = {}
        for dossier in dossiers_near_reach(self._connection, self._table, self._reach):
            setup = self._after.setup_of(dossier)
            if dossier.events[0].seq < self._seq and setup != self._before.setup_of(dossier):
                setups[dossier.round] = setup
        return setups
