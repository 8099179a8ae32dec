"""Keeps one round from being entered twice, under two ids."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import cast

from pitbook.amendments import queries
from pitbook.amendments.plans import Plan
from pitbook.amendments.storing import load
from pitbook.errors import ConflictError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import MAX_LIMIT
from pitbook.rounds.queries import RoundFilter, find_rounds
from pitbook.rounds.reading import read_rounds
from pitbook_domain.amending.likeness import Likeness, likeness_of
from pitbook_domain.book_events import Enter
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import RoundEvent
from pitbook_domain.round.amended import as_amended

# How far a video's clock may be from a feed's.
NEAR = timedelta(minutes=15)
FIELD = "distinct_from"


def check_not_in_book(book: Book, connection: Connection, plan: Plan, dispute: str | None) -> None:
    """Against the feed's rounds near its time, and those entered for its day or its dispute."""
    if (likeness := _likeness(plan)) is None:
        return
    table, at = plan.table or "", _played_at(plan)
    near = RoundFilter(table=table, since=at - NEAR, until=at + NEAR)
    rounds = {played["round"] for played in find_rounds(book, near, MAX_LIMIT)["items"]}
    rounds |= {other.rounds[0] for other in _entries(book, connection, plan, dispute, "approved")}
    rounds -= {*plan.rounds, *plan.distinct_from}
    for round, other in read_rounds(connection, table, sorted(rounds)).items():
        # Comparing with a card that is still secret would tell what it is.
        if other.verdict.status == "void" or other.verdict.hides_cards or other.secrets:
            continue
        if likeness_of(other.setup, as_amended(other.dossier).events) == likeness:
            cause = Message(
                "The book already has a round with these cards at this table: {round}.",
                round=quoted(round),
            )
            raise TwinError(cause, round)


def check_not_proposed(book: Book, connection: Connection, plan: Plan, dispute: str | None) -> None:
    if (likeness := _likeness(plan)) is None:
        return
    for other in _entries(book, connection, plan, dispute, "proposed"):
        round = other.rounds[0]
        if round not in (*plan.rounds, *plan.distinct_from) and _likeness(other) == likeness:
            cause = Message(
                "A round with these cards at this table already awaits approval: {round}.",
                round=quoted(round),
            )
            raise TwinError(cause, round)


class TwinError(ConflictError):
    def __init__(self, cause: str, round: str) -> None:
        super().__init__(cause, FIELD)
        self.round = round


def _entries(
    book: Book, connection: Connection, plan: Plan, dispute: str | None, status: str
) -> Iterator[Plan]:
    days = [book.calendar.day_of(_played_at(plan) + shift) for shift in (-NEAR, NEAR)]
    for proposal in queries.proposals_near(connection, plan.stream, status, days, dispute):
        if proposal.round and proposal.changes[0].get("op") == "enter":
            yield load(connection, proposal.plan, Plan)


def _entered(plan: Plan) -> list[RoundEvent]:
    first = plan.changes[0] if plan.changes else None
    return cast("list[RoundEvent]", first.events) if isinstance(first, Enter) else []


def _likeness(plan: Plan) -> Likeness | None:
    return likeness_of(plan.setup, _entered(plan)) if plan.setup else None


def _played_at(plan: Plan) -> datetime:
    return _entered(plan)[0].at
