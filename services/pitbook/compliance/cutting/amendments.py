"""The amendments of a day: who proposed and who approved each, and the book before and after."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

import msgspec

from pitbook.access.projection import USERS
from pitbook.amendments.queries import approved_for_day
from pitbook.compliance.cutting.rows import row_of
from pitbook.compliance.document.sections import COUNT, EXCEPTIONS, Row
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import read_ids, read_stream, read_topics, read_types
from pitbook.rounds.dossiers import events_of
from pitbook_domain.book_events import Insert, Replace, RoundAmended, Strike, TableAmended
from pitbook_domain.corrections import corrected
from pitbook_domain.events import BOOK_FIELDS, Event
from pitbook_domain.money import minor
from pitbook_domain.streams import cage_stream, table_stream

# Whoever can add or reset a user could use that login to approve their own amendment.
NEW_USER = timedelta(hours=24)

Json = dict[str, Any]
_Sides = tuple[Json, Json]


def amendments(connection: Connection, day: date) -> list[Row]:
    """A row for each round that one reached, and one for what it did outside rounds."""
    approved = approved_for_day(connection, day)
    issued = _logins_issued(connection) if approved else {}
    rows = []
    for amendment in approved:
        at = datetime.fromisoformat(amendment["decided_at"])
        common = {
            "kind": "amendment",
            "table": amendment["table"] or amendment["cage"],
            "code": " ".join(dict.fromkeys(change["op"] for change in amendment["changes"])),
            "currency": amendment["currency"],
            "message": amendment["reason"],
            "amendment": amendment["id"],
            "proposed_by": amendment["proposed_by"],
            "approved_by": amendment["decided_by"],
            "approved_at": at,
            "new_approver": any(at - NEW_USER <= t <= at for t in issued[amendment["decided_by"]]),
        }
        rows += [row_of(EXCEPTIONS, common | own) for own in _effects(connection, amendment)]
    return sorted(rows, key=EXCEPTIONS.key_of)


def _effects(connection: Connection, amendment: Json) -> Iterator[Json]:
    was, now = _corrections(connection, amendment)
    if amendment["round"] is None and (was or now):
        counted = _counts(amendment["counts"])
        yield {"before": was | counted[0], "after": now | counted[1]}
        was, now = {}, {}
    for touch in amendment["touched"]:
        before, after = (
            {"status": touch[f"status_{side}"] or "absent", "owed": touch[f"owed_{side}"]}
            for side in ("before", "after")
        )
        moved = minor(after["owed"] or "0") - minor(before["owed"] or "0")
        yield {
            "round": touch["round"],
            "amount": moved,
            "before": before | was,
            "after": after | now,
        }


def _counts(counts: Json) -> _Sides:
    before: Json = next(iter(counts["before"]), {})
    after: Json = next(iter(counts["after"]), {})
    moved = [name for name in (*COUNT, "variance") if before.get(name) != after.get(name)]
    return {name: before.get(name) for name in moved}, {name: after.get(name) for name in moved}


def _corrections(connection: Connection, amendment: Json) -> _Sides:
    """The fields that it corrected, each named after its event, as they stood and now stand."""
    was: Json = {}
    now: Json = {}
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


def _history(connection: Connection, amendment: Json) -> list[Event]:
    table = amendment["table"]
    stream = table_stream(table) if table else cage_stream(amendment["cage"])
    if amendment["round"] is not None:
        return events_of(read_topics(connection, stream, [amendment["round"]]))
    # One that settlement has not reached is not in this report's figures either.
    query = "SELECT coalesce(max(seq), 0) FROM checkpoints WHERE stream = %s"
    ((settled,),) = connection.execute(query, (stream,)).fetchall()
    named = [
        change[key]
        for change in amendment["changes"]
        for key in ("event", "after")
        if change.get(key)
    ]
    earlier = read_types(connection, stream, ["table_amended"], through=settled)
    return events_of(sorted([*read_ids(connection, stream, named), *earlier]))


def _differ(old: Event | None, new: Event | None, was: Json, now: Json) -> None:
    before, after = _fields(old), _fields(new)
    name = before.get("id") or after.get("id")
    unsaid = () if old and new else ("id", "table", "cage", "round", "at", "meta")
    for field in dict.fromkeys((*before, *after)):
        if before.get(field) != after.get(field) and field not in (*BOOK_FIELDS, *unsaid):
            was[f"{name}.{field}"], now[f"{name}.{field}"] = before.get(field), after.get(field)


def _fields(event: Event | None) -> Json:
    fields: Json = msgspec.to_builtins(event) if event else {}
    rules = fields.pop("rules", None)
    return fields | (rules if isinstance(rules, dict) else {})


def _logins_issued(connection: Connection) -> dict[str, list[datetime]]:
    issued = defaultdict(list)
    for record in read_stream(connection, USERS):
        if record.type in ("user_added", "user_reset"):
            issued[fields_of(record)["name"]].append(record.recorded_at)
    return issued
