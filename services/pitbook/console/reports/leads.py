"""Where each figure of a report leads: to the rounds, or the record, behind it."""

from flask import current_app, url_for

from pitbook.compliance.document.layout import Listing
from pitbook.compliance.document.sections import Row
from pitbook.console.frame import round_url

# The search that finds the rounds behind a figure, within those of its row.
_SEARCHES: dict[str, dict[str, str]] = {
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


def lead_of(day: str, listing: Listing, row: Row, column: str) -> str | None:
    if not row.get(column) or not str(row[column]).strip("0."):
        return None
    if listing.name == "counts" or (column == "win" and row.get("tracked") is False):
        return _if_served("console.counts.index", day=day)
    if listing.section in ("totals", "tables", "dealers"):
        return _rounds_behind(day, row, column)
    return _record_behind(day, listing, row, column)


def _rounds_behind(day: str, row: Row, column: str) -> str | None:
    whose = {name: row[name] for name in ("table", "dealer") if name in row}
    if column == "in_play":
        return "#open_rounds"
    if column == "underpaid" and "dealer" not in row:
        return _if_served("console.payouts.due", day=day, **whose)
    search = _SEARCHES.get("overpaid" if column == "underpaid" else column)
    return (
        None if search is None else _if_served("console.search.rounds", day=day, **whose, **search)
    )


def _record_behind(day: str, listing: Listing, row: Row, column: str) -> str | None:
    match column:
        case "round" if row.get("table") and row.get("kind") != "unknown":
            return round_url(row["table"], row["round"])
        case "player":
            return _if_served("console.search.rounds", day=day, player=row["player"])
        case "amendment":
            return _if_served("console.amendments.show", amendment_id=row["amendment"])
        case "id":
            endpoint, argument = _RECORDS[listing.section]
            return _if_served(endpoint, **{argument: row["id"]})
        case "day":
            return url_for("console.reports.show", day=row["day"])
    return None


def _if_served(endpoint: str, **values: str) -> str | None:
    return url_for(endpoint, **values) if endpoint in current_app.view_functions else None  # type: ignore[arg-type]
