"""What counts do to the ledger, and what an amendment of events outside rounds adds to it."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from pitbook_domain.chart import CASH, accounts_of
from pitbook_domain.chip_postings import postings_of
from pitbook_domain.counts.timeline import Point
from pitbook_domain.events import DropCounted, Event
from pitbook_domain.money import minor


class Route(NamedTuple):
    day: date
    cause: str
    debit: str
    credit: str
    # Given only at a cage, which has no one currency.
    currency: str = ""
    player: str = ""

    def reversed(self) -> "Route":
        return self._replace(debit=self.credit, credit=self.debit)


class Leg(NamedTuple):
    """A signed amount along a route, and the event that it is posted on."""

    route: Route
    amount: int
    event: Event


class Cover(NamedTuple):
    """A time whose chips have been counted, and the route that their shortfall takes."""

    start: Point
    end: Point
    route: Route


def leg_of(event: Event) -> Leg | None:
    """The first of an event's legs. Only a marker at a table has two."""
    return next(legs_of([event]), None)


def legs_of(events: Iterable[Event]) -> Iterator[Leg]:
    """What events outside rounds move by themselves."""
    for event in events:
        if isinstance(event, DropCounted):
            route = Route(event.day, "drop", CASH, accounts_of(event.table).drop)
            yield Leg(route, minor(event.amount), event)
        currency = getattr(event, "currency", "") if getattr(event, "cage", None) else ""
        for posting in postings_of(event):
            day, player = date.fromisoformat(posting.posted_day), posting.player or ""
            route = Route(day, posting.cause, posting.debit, posting.credit, currency, player)
            yield Leg(route, posting.amount, event)


def difference(before: Iterable[Leg], after: Iterable[Leg], event: Event | None) -> list[Leg]:
    """What to post to get from one set of legs to another: on `event`, or else on their own.

    A route that does not change is given too, at zero.
    """
    amounts: dict[Route, int] = {}
    events: dict[Route, Event] = {}
    for sign, legs in ((-1, before), (1, after)):
        for leg in legs:
            route, amount = leg.route, sign * leg.amount
            if route.debit > route.credit:
                route, amount = route.reversed(), -amount
            amounts[route] = amounts.get(route, 0) + amount
            events[route] = event or leg.event
    return [Leg(route, amount, events[route]) for route, amount in sorted(amounts.items())]
