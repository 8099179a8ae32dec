"""What the book has learned about a day between two versions of its report."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from pitbook.compliance.baseline import Baseline
from pitbook.compliance.document.reasons import Cause
from pitbook.compliance.document.report import Report
from pitbook.compliance.sections.exceptions import EXCEPTIONS
from pitbook.compliance.sections.late_entries import Arrival, Arrivals
from pitbook.compliance.sections.play import TABLES
from pitbook.ledger.moved import accounts_moved
from pitbook.log.database import Connection
from pitbook.log.searching import senders_in_topics
from pitbook.players import merges
from pitbook.rounds.of_day import rounds_changed_after
from pitbook_domain.book_events import CashierPaid, RoundAmended, RoundResettled
from pitbook_domain.catalogue import type_of
from pitbook_domain.events import ChipsCounted, DropCounted, Exchanged, TableClosed
from pitbook_domain.streams import name_of

# Enough rounds of one table to meet each kind of cause, where a whole day has arrived since.
_ROUNDS_EXAMINED = 2000
_COUNTED = ("closer", "drop")
_NOT_LATE = {type_of(CashierPaid): "payout", type_of(RoundResettled): "resettled"}

# Each cause, with the rounds that it reached. None stands for what it did outside rounds.
_Reach = defaultdict[Cause, set[str | None]]


def causes_since(
    connection: Connection, old: Report, then: Baseline, new: Report, now: Baseline
) -> list[Cause]:
    """Amendments and counts are found in the reports themselves, which say more about them."""
    by_table: dict[str, _Reach] = defaultdict(lambda: defaultdict(set))
    for cause, round in (*_amendments(old, new), *_counts(old, new)):
        by_table[cause.table][cause].add(round)
    causes, arrivals = list[Cause](), Arrivals(connection)
    for stream, last in sorted(now.marks.items()):
        if last <= (mark := then.marks.get(stream, 0)):
            continue
        table = name_of(stream)
        reach = by_table.pop(table, defaultdict(set))
        dealers = rounds_changed_after(connection, stream, now.day, mark, _ROUNDS_EXAMINED)
        for round, kind, sender in senders_in_topics(connection, stream, [*dealers], mark, last):
            if kind != type_of(RoundAmended):
                code = _NOT_LATE.get(kind, "late_events")
                reach[Cause(code, table, by=sender if code == "payout" else None)].add(round)
        players: dict[Cause, set[str | None]] = defaultdict(set)
        for arrival in arrivals.between(stream, now.day, mark, last):
            if arrived := _cause_of(arrival, table, old.head["complete"]):
                reach[arrived].add(None)
                if isinstance(arrival.event, Exchanged):
                    players[arrived].add(arrival.event.player)
        accounts = accounts_moved(connection, stream, now.day, mark, last)
        causes += _placed(reach, dealers, accounts, players)
    for reach in by_table.values():
        causes += _placed(reach, {}, {}, {})
    if merges.is_any_changed_since(connection, datetime.fromisoformat(old.head["issued_at"])):
        causes.append(Cause("merge", ""))
    return causes


def _cause_of(arrival: Arrival, table: str, was_complete: bool) -> Cause | None:
    if arrival.is_keyed:
        return Cause("late_entry" if was_complete else "entry", table, by=arrival.record.sender)
    if isinstance(arrival.event, ChipsCounted | TableClosed | DropCounted):
        return None
    return Cause("late_events", table)


def _placed(
    reach: _Reach,
    dealers: dict[str, str | None],
    accounts: dict[str | None, set[str]],
    players: dict[Cause, set[str | None]],
) -> Iterator[Cause]:
    for cause, reached in reach.items():
        rounds = frozenset(filter(None, reached))
        yield replace(
            cause,
            rounds=rounds,
            is_outside_rounds=None in reached,
            dealers=frozenset(filter(None, map(dealers.get, rounds))),
            accounts=frozenset(name for round in reached for name in accounts.get(round, ())),
            players=frozenset(players.get(cause, ())),
        )


def _amendments(old: Report, new: Report) -> Iterator[tuple[Cause, str | None]]:
    # A mass refund goes a round at a time, so one amendment may move several versions.
    known = {(row["amendment"], row["round"]) for row in old.rows(EXCEPTIONS) if row["amendment"]}
    for row in new.rows(EXCEPTIONS):
        if row["amendment"] and (row["amendment"], row["round"]) not in known:
            name, reason = row["amendment"], row["message"]
            yield Cause("amendment", row["table"], row["currency"], name, reason), row["round"]


def _counts(old: Report, new: Report) -> Iterator[tuple[Cause, None]]:
    """A closer or a drop that has moved, other than by an amendment."""
    stood = {(row["table"], name, row[name]) for row in old.rows(TABLES) for name in _COUNTED}
    stood |= {
        (row["table"], name, row["after"][name])
        for row in new.rows(EXCEPTIONS)
        for name in _COUNTED
        if name in (row["after"] or ())
    }
    for row in new.rows(TABLES):
        if any(row[name] and (row["table"], name, row[name]) not in stood for name in _COUNTED):
            yield Cause("count", row["table"], row["currency"]), None
