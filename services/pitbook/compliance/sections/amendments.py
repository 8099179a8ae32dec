"""The amendments of a day: who proposed and who approved each, and the book before and after."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import msgspec

from pitbook.access.events import USERS, UserAdded, UserEvent, UserReset
from pitbook.amendments.answers import AmendedCounts, AmendmentOfDay
from pitbook.amendments.queries import approved_for_day
from pitbook.compliance.document.section import Row
from pitbook.compliance.sections.figures import COUNT
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_ids, read_stream, read_topics, read_types
from pitbook.rounds.logged import events_of
from pitbook.rounds.of_day import settled_through
from pitbook_domain.book_events import Insert, Replace, RoundAmended, Strike, TableAmended
from pitbook_domain.catalogue import type_of
from pitbook_domain.corrections import corrected
from pitbook_domain.events import BOOK_FIELDS, Event
from pitbook_domain.money import Money, Unit
from pitbook_domain.round.units import unit_for
from pitbook_domain.streams import cage_stream, table_stream

# Whoever can add or reset a user could use that login to approve their own amendment.
NEW_USER = timedelta(hours=24)

# An event's or a count's fields, by name.
Facts = dict[str, Any]
_Sides = tuple[Facts, Facts]


def amendment_rows(connection: Connection, day: date) -> list[Row]:
    """A row for each round that one reached, and one for what it did outside rounds."""
    approved = approved_for_day(connection, day)
    issued = _logins_issued(connection) if approved else {}
    rows = []
    for amendment in approved:
        approver = str(amendment["decided_by"])
        at = datetime.fromisoformat(str(amendment["decided_at"]))
        common = {
            "kind": "amendment",
            "table": amendment["table"] or amendment["cage"],
            "code": " ".join(dict.fromkeys(change["op"] for change in amendment["changes"])),
            "currency": amendment["currency"],
            "message": amendment["reason"],
            "amendment": amendment["id"],
            "proposed_by": amendment["proposed_by"],
            "approved_by": approver,
            "approved_at": at,
            "new_approver": any(at - NEW_USER <= t <= at for t in issued[approver]),
        }
        rows += [common | own for own in _effects(connection, amendment)]
    return rows


def _effects(connection: Connection, amendment: AmendmentOfDay) -> Iterator[Row]:
    was, now = _corrections(connection, amendment)
    if amendment["round"] is None and (was or now):
        counted = _counts(amendment["counts"])
        yield {"before": was | counted[0], "after": now | counted[1]}
        was, now = {}, {}
    # The amendment's own figure gives the table's scale, even where a round owes nothing.
    own = Unit.of_stored(amendment["currency"] or "", amendment["difference"] or "0")
    for touch in amendment["touched"]:
        currency = touch.get("currency", own.code)
        zero = Money(0, unit_for(currency, own))
        before, after = (
            Money.of_stored(currency, owed) if owed else zero
            for owed in (touch["owed_before"], touch["owed_after"])
        )
        yield {
            "round": touch["round"],
            "currency": currency,
            "amount": after - before,
            "before": {"status": touch["status_before"] or "absent", "owed": touch["owed_before"]}
            | was,
            "after": {"status": touch["status_after"], "owed": touch["owed_after"]} | now,
        }


def _counts(counts: AmendedCounts) -> _Sides:
    before, after = (dict(side[0]) if side else {} for side in (counts["before"], counts["after"]))
    moved = [name for name in (*COUNT, "variance") if before.get(name) != after.get(name)]
    return {name: before.get(name) for name in moved}, {name: after.get(name) for name in moved}


def _corrections(connection: Connection, amendment: AmendmentOfDay) -> _Sides:
    """The fields that it corrected, each named after its event, as they stood and now stand."""
    was: Facts = {}
    now: Facts = {}
    events = _history(connection, amendment)
    for place, event in enumerate(events):
        if isinstance(event, RoundAmended | TableAmended) and event.amendment == amendment["id"]:
            standing = {each.id: each for each in corrected(events[:place])}
            for change in event.changes:
                match change:
                    case Replace():
                        _differ(standing.get(change.event), change.corrected, was, now)
                    case Strike():
                        _differ(standing.get(change.event), None, was, now)
                    case Insert():
                        _differ(None, change.inserted, was, now)
    return was, now


def _history(connection: Connection, amendment: AmendmentOfDay) -> list[Event]:
    table = amendment["table"]
    stream = table_stream(table) if table else cage_stream(str(amendment["cage"]))
    if amendment["round"] is not None:
        return events_of(read_topics(connection, stream, [amendment["round"]]))
    # One that settlement has not reached is not in this report's figures either.
    settled = settled_through(connection, stream)
    named = [
        change[key]
        for change in amendment["changes"]
        for key in ("event", "after")
        if change.get(key)
    ]
    earlier = read_types(connection, stream, [type_of(TableAmended)], through=settled)
    return events_of(sorted([*read_ids(connection, stream, named), *earlier]))


def _differ(old: Event | None, new: Event | None, was: Facts, now: Facts) -> None:
    before, after = _fields(old), _fields(new)
    name = before.get("id") or after.get("id")
    unsaid = () if old and new else ("id", "table", "cage", "round", "at", "meta")
    for field in dict.fromkeys((*before, *after)):
        if before.get(field) != after.get(field) and field not in (*BOOK_FIELDS, *unsaid):
            was[f"{name}.{field}"], now[f"{name}.{field}"] = before.get(field), after.get(field)


def _fields(event: Event | None) -> Facts:
    fields: Facts = msgspec.to_builtins(event) if event else {}
    rules = fields.pop("rules", None)
    return fields | (rules if isinstance(rules, dict) else {})


def _logins_issued(connection: Connection) -> dict[str, list[datetime]]:
    issued = defaultdict(list)
    for record, event in events_among(read_stream(connection, USERS), UserEvent):
        if isinstance(event, UserAdded | UserReset):
            issued[event.name].append(record.recorded_at)
    return issued
