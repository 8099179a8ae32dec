"""Where each figure of a report leads: to the rounds, or the record, behind it."""

from decimal import Decimal

from flask import url_for

from pitbook.compliance.document.layout import Listing
from pitbook.compliance.document.section import Row
from pitbook.console.frame import round_url

# The search that finds the rounds behind a figure, within those of its row.
_SEARCHES: dict[str, Row] = {
    **{name: {} for name in ("rounds", "staked", "owed", "paid", "win", "theoretical_win")},
    "voided": {"status": "void"},
    "errors": {"finding": "any"},
    "overpaid": {"finding": "mispaid"},
}
_RECORDS = {
    "disputes": ("console.disputes.show", "dispute_id"),
    "alerts": ("console.alerts.show", "alert_id"),
    "reconciliations": ("console.statements.show", "reconciliation"),
}


def link_of(day: str, listing: Listing, row: Row, column: str) -> str | None:
    is_figure = listing.columns.index(column) in listing.numeric
    if row.get(column) is None or (is_figure and not Decimal(row[column])):
        return None
    if listing.name == "counts" or (column == "win" and row.get("tracked") is False):
        return url_for("console.counts.sheet", day=day)
    if listing.section in ("totals", "tables", "dealers"):
        return _rounds_behind(day, row, column)
    return _record_behind(day, listing, row, column)


def _rounds_behind(day: str, row: Row, column: str) -> str | None:
    whose = {name: row[name] for name in ("table", "dealer") if name in row}
    if column == "in_play":
        return "#open_rounds"
    if column == "underpaid" and "dealer" not in row:
        return url_for("console.payouts.due", day=day, **whose)
    search = _SEARCHES.get("overpaid" if column == "underpaid" else column)
    return None if search is None else url_for("console.search.rounds", day=day, **whose, **search)


def _record_behind(day: str, listing: Listing, row: Row, column: str) -> str | None:
    match column:
        case "round" if row.get("table") and row.get("kind") != "unknown":
            return round_url(row["table"], row["round"])
        case "player":
            return url_for("console.search.rounds", day=day, player=row["player"])
        case "amendment":
            return url_for("console.amendments.show", amendment_id=row["amendment"])
        case "id" if listing.section in _RECORDS:
            endpoint, argument = _RECORDS[listing.section]
            return url_for(endpoint, **{argument: row["id"]})
        case "day":
            return url_for("console.reports.show", day=row["day"])
    return None
