"""Amendments that are approved and still being applied. No money may move against one."""

from collections.abc import Collection

from pitbook.amendments.plans import Plan
from pitbook.amendments.state import read_amendment
from pitbook.amendments.storing import load
from pitbook.errors import ConflictError
from pitbook.log.database import Connection
from pitbook_domain.errors import Message

_UNFINISHED = """
    SELECT id, target, is_span FROM amendments
    WHERE is_applying AND target = coalesce(%s, target) ORDER BY decided_at
"""


class StillApplyingError(ConflictError):
    """The same request may succeed in a moment."""


def unfinished(connection: Connection, stream: str | None = None) -> list[tuple[str, str]]:
    """Each one's id and stream, oldest first."""
    return [(name, target) for name, target, _ in connection.execute(_UNFINISHED, (stream,))]


def check_applied(connection: Connection, stream: str, rounds: Collection[str] | None) -> None:
    """Refuse if one may reach any of these rounds, or with None, anything in the stream.

    The caller holds the stream. An approval holds it too while it writes its row, so none slips by.
    """
    for amendment_id, _, is_span in connection.execute(_UNFINISHED, (stream,)).fetchall():
        # Only a span's rounds are known beforehand. A correction reaches others through the shoe.
        if is_span and rounds is not None:
            plan = load(connection, read_amendment(connection, amendment_id).proposal.plan, Plan)
            if set(rounds).isdisjoint(plan.rounds):
                continue
        raise StillApplyingError(
            Message(
                "Amendment {other} is still being applied here. Try again shortly.",
                other=amendment_id,
            )
        )
