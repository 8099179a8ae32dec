"""The disputes about the day's play, and those that were open at some time in the day."""

from pitbook.amendments.of_day import costs_of_disputes
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
from pitbook.disputes.history import read_histories
from pitbook.disputes.of_day import disputes_during
from pitbook.rounds.logged import read_station
from pitbook.words import later
from pitbook_domain.money import Money
from pitbook_domain.round.units import unit_for

_OUTCOMES = {
    "upheld": later("upheld"),
    "rejected": later("rejected"),
    "goodwill": later("goodwill"),
}
_FAULTS = {
    "none": later("none"),
    "patron": later("patron"),
    "dealer": later("dealer"),
    "system": later("system"),
}


def _read(source: Source) -> list[Row]:
    """One about the day's play is shown as it stands, and any other as it stood when the day ended.

    So resolving a dispute restates one report, and not every one since it was opened.
    """
    disputes = disputes_during(source.connection, source.day, source.start)
    if not disputes:
        return []
    tables = {dispute.table for dispute in disputes}
    units = {table: read_station(source.connection, table).setup.unit for table in tables}
    ids = [dispute.id for dispute in disputes]
    # The first release's fingerprints hold a cost from which no payout was taken off.
    costs = costs_of_disputes(source.connection, ids, less_paid=not source.is_for_fingerprint)
    histories = read_histories(source.connection, ids)
    rows = []
    for dispute in disputes:
        history, until = histories[dispute.id], None if dispute.day == source.day else source.end
        resolution = history.resolution_at(until)
        if until and resolution and resolution.made.at < source.start:
            # It was reopened only after this day.
            continue
        own_costs = (
            cost.amount
            for cost in costs.get(dispute.id, ())
            if cost.amount.unit.code == dispute.currency and (until is None or cost.at < until)
        )
        zero = Money(0, unit_for(dispute.currency, units[dispute.table]))
        row = dispute._asdict() | {
            "status": "resolved" if resolution else "open",
            "outcome": resolution and resolution.event.outcome,
            "fault": resolution and resolution.event.fault,
            "age_days": max((source.day - dispute.opened_day).days, 0),
            "cost": sum(own_costs, history.granted(zero, until)),
        }
        rows.append(row)
    return rows


DISPUTES = Section(
    name="disputes",
    heading=later("Disputes"),
    key=("id",),
    columns={
        "id": columns.ID,
        "table": columns.TABLE,
        "round": columns.ROUND,
        "player": columns.PLAYER,
        "dealer": columns.DEALER,
        "opened_at": Column("moment", later("Opened")),
        "age_days": Column("integer", later("Age, days")),
        "status": columns.STATUS,
        "outcome": Column("text", later("Outcome"), _OUTCOMES),
        "fault": Column("text", later("Fault"), _FAULTS),
        "currency": columns.CURRENCY,
        "amount": columns.AMOUNT,
        "cost": Column("amount", later("Cost")),
    },
    read=_read,
    changed_by="dispute",
    layouts=[Layout("id table round opened_at age_days status outcome fault currency amount cost")],
    attention=[Attention("disputes", later("Open disputes"), lambda row: row["status"] == "open")],
    weight=lambda row: (row["status"] == "open", row["age_days"]),
)
