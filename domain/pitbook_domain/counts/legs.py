"""What counts do to the ledger: they bring the book's chips and drop to what was found."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from pitbook_domain.events import Event


class Route(NamedTuple):
    day: date
    cause: str
    debit: str
    credit: str


class Leg(NamedTuple):
    """A signed amount along a route, and the event that it is posted on."""

    route: Route
    amount: int
    event: Event


def shortfalls(
    table: str, day: date, cause: str, to: str, *, chips: int, drop: int, event: Event
) -> Iterator[Leg]:
    for account, short in (("chips", chips), ("drop", drop)):
        if short:
            route = Route(day, cause, f"table:{table}:{to}", f"table:{table}:{account}")
            yield Leg(route, short, event)


def difference(before: Iterable[Leg], after: Iterable[Leg], event: Event | None) -> list[Leg]:
    """What to post to get from one set of legs to another: on `event`, or else on their own."""
    amounts: dict[Route, int] = {}
    events: dict[Route, Event] = {}
    for sign, legs in ((-1, before), (1, after)):
        for leg in legs:
            amounts[leg.route] = amounts.get(leg.route, 0) + sign * leg.amount
            events[leg.route] = event or leg.event
    return [
        Leg(route, amount, events[route]) for route, amount in sorted(amounts.items()) if amount
    ]
