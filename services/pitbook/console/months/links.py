"""Where a month's rows and blockers lead."""

from flask import url_for

from pitbook.compliance.document.layout import Listing
from pitbook.compliance.document.section import Row
from pitbook.console.frame import round_url
from pitbook.console.frame.links import can_open
from pitbook.periods.blockers import Blocker


def link_of(_listing: Listing, row: Row, column: str) -> str | None:
    if not row.get(column):
        return None
    match column:
        case "day" if can_open("console.reports.show"):
            return url_for("console.reports.show", day=row["day"])
        case "day":
            return url_for("console.counts.sheet", day=row["day"])
        case "round":
            return round_url(row["table"], row["round"])
        case "amendment":
            return url_for("console.amendments.show", amendment_id=row["amendment"])
    return None


def blocker_url(blocker: Blocker) -> str | None:
    """The page on which it is put right."""
    match blocker.code:
        case "count_lacks_closer" | "count_lacks_drop":
            form = blocker.code.removeprefix("count_lacks_")
            return url_for("console.counts.sheet", day=blocker.day, form=form)
        case "round_open" | "round_held":
            return round_url(blocker.table or "", blocker.id or "")
        case "amendment_undecided" | "amendment_applying":
            return url_for("console.amendments.show", amendment_id=blocker.id)
        case "reconciliation_running" | "break_unresolved" if can_open("console.statements.show"):
            return url_for("console.statements.show", reconciliation=blocker.id)
    return None
