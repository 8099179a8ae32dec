"""The disputes that bear on one gaming day, without any of their free text."""

from datetime import date, datetime
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import columns, read_rows


class DisputeOfDay(NamedTuple):
    id: str
    table: str
    round: str | None
    day: date
    player: str | None
    dealer: str | None
    currency: str
    amount: str | None
    opened_at: datetime
    opened_day: date


def disputes_during(connection: Connection, day: date, start: datetime) -> list[DisputeOfDay]:
    """Those about the day's play, and earlier ones that were not resolved for good by its start."""
    query = f"""
        SELECT {columns(DisputeOfDay)} FROM disputes WHERE day = %(day)s
        OR opened_day <= %(day)s AND (resolved_at IS NULL OR resolved_at >= %(start)s)
    """
    return read_rows(connection, DisputeOfDay, query, {"day": day, "start": start})
