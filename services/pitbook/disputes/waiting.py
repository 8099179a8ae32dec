"""Goodwill that awaits an approver or a cashier, for the pages on which they look for work."""

from datetime import date
from typing import NamedTuple

from pitbook.disputes.history import read_histories
from pitbook.disputes.queries import HAS_GOODWILL_WAITING, zero_of
from pitbook.log.database import Connection
from pitbook_domain.money import Money


class Waiting(NamedTuple):
    dispute: str
    table: str
    day: date
    player: str | None
    # Negative where it is taken back.
    amount: Money


class Goodwill(NamedTuple):
    to_approve: list[Waiting]
    to_pay: list[Waiting]


def goodwill_waiting(connection: Connection) -> Goodwill:
    """Oldest dispute first."""
    query = f"SELECT id, day FROM disputes WHERE {HAS_GOODWILL_WAITING} ORDER BY seq"
    days: dict[str, date] = dict(connection.execute(query).fetchall())
    histories = read_histories(connection, days) if days else {}
    found = Goodwill([], [])
    for dispute, day in days.items():
        history = histories[dispute]
        place = dispute, history.about.table, day, history.about.player
        if grant := history.undecided:
            found.to_approve.append(Waiting(*place, grant.amount))
        if due := history.due(zero_of(connection, history.about)):
            found.to_pay.append(Waiting(*place, due))
    return found
