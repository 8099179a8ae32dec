"""Reconciliations and breaks, turned into their answers."""

import msgspec

from pitbook.cashier.reconciliation.answers import (
    BookedTotal,
    BookingAnswer,
    BreakAnswer,
    BreakResolution,
    ReconciliationAnswer,
    ReversalAnswer,
    StatementRowAnswer,
)
from pitbook.cashier.reconciliation.model import Booking, Reconciliation, Reversal, id_of
from pitbook_domain.matching import Break, StatementRow
from pitbook_domain.money import Unit
from pitbook_domain.round.view import write_time


def show(found: Reconciliation) -> ReconciliationAnswer:
    outcome, booking = found.outcome, found.booking
    assuming = [each for each in (outcome, booking if booking and booking.stands else None) if each]
    return {
        "id": found.id,
        "status": found.status,
        "day": found.day.isoformat(),
        "from": write_time(found.since) if found.since else None,
        "to": write_time(found.until) if found.until else None,
        "table": found.table,
        "brand": found.brand,
        "source": found.source,
        "started_by": found.started_by,
        "started_at": write_time(found.started_at),
        "finished_at": write_time(found.finished_at) if found.finished_at else None,
        "superseded_by": id_of(found.superseded_by) if found.superseded_by else None,
        "rows": outcome.rows if outcome else None,
        "matched": outcome.matched if outcome else None,
        "breaks": outcome.breaks if outcome else None,
        "unresolved": outcome.breaks - found.resolved - found.cleared if outcome else None,
        "unchecked": outcome.unchecked if outcome else None,
        "kinds": outcome.kinds if outcome else {},
        "totals": msgspec.to_builtins(outcome.totals) if outcome else [],
        "passed_over": msgspec.to_builtins(outcome.passed_over) if outcome else [],
        "assumed": msgspec.to_builtins([row for each in assuming for row in each.assumed]),
        "assumed_count": sum(each.assumed_count for each in assuming),
        "booking": _show_booking(booking) if booking else None,
    }


def show_break(
    number: int,
    found: Break,
    resolution: BreakResolution | None,
    cleared_by: int | None,
    is_squared: bool,
) -> BreakAnswer:
    unit = found.unit
    return {
        "number": number,
        "kind": found.kind,
        "side": found.side,
        "table": found.table,
        "round": found.round,
        "box": found.box,
        "player": found.player,
        "currency": found.currency,
        "expected": unit.write(found.expected),
        "stated": unit.write(found.stated),
        "difference": unit.write(found.difference),
        "rows": list(dict.fromkeys(row.row for row in found.rows)),
        "statement": [_show_row(row, unit) for row in found.rows],
        "resolution": resolution,
        "cleared_by": id_of(cleared_by) if cleared_by else None,
        "open": not (resolution or cleared_by or is_squared),
    }


def _show_booking(booking: Booking) -> BookingAnswer:
    return {
        "status": booking.status,
        "by": booking.by,
        "at": write_time(booking.at),
        "payouts": booking.payouts,
        "skipped": booking.skipped,
        "left_due": booking.left_due,
        "totals": _totals(booking.amounts),
        "reversal": _show_reversal(booking.reversal) if booking.reversal else None,
    }


def _show_reversal(reversal: Reversal) -> ReversalAnswer:
    return {
        "by": reversal.by,
        "at": write_time(reversal.at),
        "payouts": reversal.payouts,
        "totals": _totals(reversal.amounts),
    }


def _totals(amounts: dict[str, str]) -> list[BookedTotal]:
    return [{"currency": code, "amount": amount} for code, amount in sorted(amounts.items())]


def _show_row(row: StatementRow, unit: Unit) -> StatementRowAnswer:
    return {
        "row": row.row,
        "table": row.table,
        "round": row.round,
        "amount": unit.write(row.amount),
        "currency": row.currency,
        "box": row.box,
        "player": row.player,
        "reference": row.reference,
        "kind": row.kind,
        "reverses": row.reverses,
        "brand": row.brand,
    }
