"""What a day's report asks of approved amendments: their costs, and those settled."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from pitbook.amendments.events import AmendmentProposed
from pitbook.amendments.previews import Preview
from pitbook.amendments.storing import load
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_types
from pitbook.rounds.of_day import settled_through
from pitbook_domain.book_events import TableAmended
from pitbook_domain.catalogue import decode, type_of
from pitbook_domain.money import Money, sum_by_currency


class Cost(NamedTuple):
    at: datetime
    amount: Money


def costs_of_disputes(
    connection: Connection, disputes: Sequence[str], *, less_paid: bool = True
) -> dict[str, list[Cost]]:
    """What each approved amendment that names one of them cost the house, and when.

    Without `less_paid`, it is what each added to the sum owed.
    """
    query = """
        SELECT dispute, decided_at, proposal FROM amendments
        WHERE status = 'approved' AND dispute = ANY(%s)
    """
    costs: dict[str, list[Cost]] = defaultdict(list)
    for dispute, at, body in connection.execute(query, (list(disputes),)):
        proposal = decode(body, AmendmentProposed)
        amounts = _costs(connection, proposal) if less_paid else proposal.differences
        costs[dispute] += [Cost(at, amount) for amount in amounts]
    return costs


def _costs(connection: Connection, proposal: AmendmentProposed) -> list[Money]:
    """A bet that was held, or not in the book, is set against what had been paid on it."""
    costs = proposal.differences
    if proposal.round is not None:
        preview = load(connection, proposal.preview, Preview)
        before, after = (
            {each.round: each for each in side.rounds if each.sheet.status in ("settled", "void")}
            for side in (preview.before, preview.after)
        )
        for sign, decided, other_side in ((-1, after, before), (1, before, after)):
            costs += [
                Money(sign * bet.paid, bet.unit or each.setup.unit)
                for each in decided.values()
                if each.round not in other_side
                for bet in each.sheet.bets
            ]
    return list(sum_by_currency(costs).values())


def settled_outside_rounds(connection: Connection, stream: str) -> list[TableAmended]:
    """One that settling has not reached is in no figure yet."""
    through = settled_through(connection, stream)
    records = read_types(connection, stream, [type_of(TableAmended)], through=through)
    return [event for _, event in events_among(records, TableAmended)]


def ids_settled_outside_rounds(connection: Connection, day: date) -> list[str]:
    """Of those that touch the day, in order."""
    query = (
        "SELECT id, target FROM amendments WHERE status = 'approved' AND days @> ARRAY[%s::date]"
    )
    targets: dict[str, str] = dict(connection.execute(query, (day,)).fetchall())
    settled = {
        event.amendment
        for stream in set(targets.values())
        for event in settled_outside_rounds(connection, stream)
    }
    return sorted(settled & targets.keys())
