"""The disputes about the day's play, and those that were open at some time in the day."""

from pitbook.amendments.of_day import costs_of_disputes
from pitbook.compliance.document.section import Attention, Column, Layout, Row, Section
from pitbook.compliance.sections import columns
from pitbook.compliance.sections.source import Source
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
    costs = costs_of_disputes(source.connection, [dispute.id for dispute in disputes])
    rows = []
    for dispute in disputes:
        is_own = dispute.day == source.day
        own_costs = (
            cost.amount
            for cost in costs.get(dispute.id, ())
            if cost.amount.unit.code == dispute.currency and (is_own or cost.at < source.end)
        )
        row = dispute._asdict() | {
            "status": "resolved",
            "age_days": max((source.day - dispute.opened_day).days, 0),
            "cost": sum(own_costs, Money(0, unit_for(dispute.currency, units[dispute.table]))),
        }
        if dispute.resolved_at is None or not (is_own or dispute.resolved_at < source.end):
            row |= {"status": "open", "outcome": None, "fault": None}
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
