"""One amendment as the log has it. Decisions are taken from this, never from the projection."""

from dataclasses import dataclass, field
from typing import Any

from pitbook.errors import NotFoundError
from pitbook.log.appending import lock
from pitbook.log.database import Connection
from pitbook.log.publishing import fields_of
from pitbook.log.reading import read_topics
from pitbook_domain.errors import quoted

# One stream for all; each event's topic is its amendment's id.
AMENDMENTS = "amendments"

PROPOSED = "amendment_proposed"
APPROVED = "amendment_approved"
REJECTED = "amendment_rejected"
# Names the events that a worker is to append, one for each round.
LISTED = "amendment_listed"
# Says how many rounds have had theirs.
APPLIED = "amendment_applied"


@dataclass
class Amendment:
    id: str
    # By type, the fields and the sender of its last such event.
    facts: dict[str, dict[str, Any]] = field(default_factory=dict)
    senders: dict[str, str] = field(default_factory=dict)

    @property
    def applied(self) -> int:
        return int(self.facts.get(APPLIED, {}).get("applied", 0))

    @property
    def is_done(self) -> bool:
        return bool(self.facts.get(APPLIED, {}).get("done"))


def read_amendment(connection: Connection, amendment_id: str) -> Amendment:
    amendment = Amendment(amendment_id)
    for record in {r.type: r for r in read_topics(connection, AMENDMENTS, [amendment_id])}.values():
        amendment.facts[record.type] = fields_of(record)
        amendment.senders[record.type] = record.sender
    if not amendment.facts:
        raise no_such_amendment(amendment_id)
    return amendment


def hold_amendment(connection: Connection, amendment_id: str) -> Amendment:
    """Read it, and keep anyone else from deciding or applying until the transaction ends."""
    lock(connection, [AMENDMENTS])
    return read_amendment(connection, amendment_id)


def no_such_amendment(amendment_id: str) -> NotFoundError:
    return NotFoundError(f"There is no amendment {quoted(amendment_id)}.")
