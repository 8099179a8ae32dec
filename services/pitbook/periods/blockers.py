"""What keeps a month from being closed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from msgspec import structs

from pitbook.amendments.pending import pending_on
from pitbook.cashier.counts.queries import last_counts_before
from pitbook.cashier.reconciliation import queries as reconciliations
from pitbook.ledger.of_period import turnover_between
from pitbook.log.database import Connection
from pitbook.rounds.unfinished import unfinished_between
from pitbook_domain.counts.sheet import Count
from pitbook_domain.errors import Message
from pitbook_domain.months import Month
from pitbook_domain.streams import TABLE, name_of

Code = Literal[
    "month_not_over",
    "count_lacks_closer",
    "count_lacks_drop",
    "round_open",
    "round_held",
    "amendment_undecided",
    "amendment_applying",
    "reconciliation_running",
    "break_unresolved",
]


class Blocker(NamedTuple):
    code: Code
    message: str
    day: date | None = None
    table: str | None = None
    # The round, or the first of them; the amendment; or the reconciliation.
    id: str | None = None


def blockers_of(
    connection: Connection, month: Month, today: date, counts: Sequence[Count]
) -> list[Blocker]:
    blockers = []
    if today <= month.last_day:
        said = Message("The month is not over until the gaming day {day} ends.", day=month.last_day)
        blockers.append(Blocker("month_not_over", said, month.last_day))
    return [
        *blockers,
        *_of_counts(_needed_counts(connection, month, counts)),
        *_of_rounds(connection, month),
        *_of_amendments(connection, month),
        *_of_statements(connection, month),
    ]


def _needed_counts(connection: Connection, month: Month, counts: Sequence[Count]) -> list[Count]:
    """Those that must be whole. A table that keeps no chips has none, unless it has no feed."""
    traded: dict[str, list[date]] = defaultdict(list)
    for stream, day, _ in turnover_between(connection, month.first_day, month.last_day):
        traded[name_of(stream)].append(day)

    def has_uncounted_trade(count: Count) -> bool:
        later = (each.day for each in counts if each.table == count.table and each.day > count.day)
        until = min(later, default=date.max)
        return any(count.day <= day < until for day in traded.get(count.table, ()))

    needed = [c for c in counts if c.keeps_chips or (not c.tracked and has_uncounted_trade(c))]
    # A count that an earlier month left without its closer runs on through this one.
    uncounted = traded.keys() - {count.table for count in counts}
    return needed + [
        structs.replace(count, day=max(traded[count.table]), drop=None)
        for count in last_counts_before(connection, month.first_day, sorted(uncounted))
        if count.closer is None and (count.keeps_chips or not count.tracked)
    ]


def _of_counts(counts: Sequence[Count]) -> Iterator[Blocker]:
    for count in sorted(counts, key=lambda count: count.day):
        table, day = count.table, count.day
        if count.closer is None:
            said = Message("The count of {table} for {day} lacks its closer.", table=table, day=day)
            yield Blocker("count_lacks_closer", said, day, table)
        if count.drop is None:
            said = Message("The count of {table} for {day} lacks its drop.", table=table, day=day)
            yield Blocker("count_lacks_drop", said, day, table)


def _of_rounds(connection: Connection, month: Month) -> Iterator[Blocker]:
    for found in unfinished_between(connection, month.first_day, month.last_day):
        table, day, round = name_of(found.stream), found.day, found.first_round
        code: Code = "round_open" if found.status == "open" else "round_held"
        values = {"round": round, "table": table, "day": day}
        if code == "round_open":
            said = Message("Round {round} at {table} on {day} is still open.", **values)
        else:
            said = Message("Round {round} at {table} on {day} is held.", **values)
        if found.rounds > 1:
            said = Message("{said} Others like it: {more:,}.", said=said, more=found.rounds - 1)
        yield Blocker(code, said, day, table, round)


def _of_amendments(connection: Connection, month: Month) -> Iterator[Blocker]:
    for found in pending_on(connection, month.days):
        table = name_of(found.target) if found.target.startswith(TABLE) else None
        if found.is_applying:
            said = Message("Amendment {id} is still being applied.", id=found.id)
            yield Blocker("amendment_applying", said, None, table, found.id)
        else:
            said = Message("Amendment {id} is neither approved nor rejected.", id=found.id)
            yield Blocker("amendment_undecided", said, None, table, found.id)


def _of_statements(connection: Connection, month: Month) -> Iterator[Blocker]:
    first, last = month.first_day, month.last_day
    breaks = reconciliations.open_breaks(connection, first, last)
    for found in reconciliations.in_days(connection, first, last):
        where = (found.day, found.table, found.id)
        if found.status == "running":
            said = Message("Reconciliation {id} is still running.", id=found.id)
            yield Blocker("reconciliation_running", said, *where)
        elif count := breaks.get(found.id):
            said = Message(
                "Unresolved breaks in reconciliation {id}: {breaks:,}.", id=found.id, breaks=count
            )
            yield Blocker("break_unresolved", said, *where)
