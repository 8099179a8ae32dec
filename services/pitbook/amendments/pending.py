"""Amendments that may still move some days' figures: undecided, or not yet applied in full."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.rows import read_rows


class Pending(NamedTuple):
    id: str
    target: str
    is_applying: bool


_PENDING = """
    SELECT id, target, is_applying FROM amendments
    WHERE (status = 'proposed' OR is_applying) AND days && %s::date[] ORDER BY seq
"""


def pending_on(connection: Connection, days: Sequence[date]) -> list[Pending]:
    return read_rows(connection, Pending, _PENDING, [list(days)])
