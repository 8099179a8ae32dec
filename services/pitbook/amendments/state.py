"""One amendment as the log has it. Decisions are taken from this, never from the projection."""

from dataclasses import dataclass

from pitbook.amendments import events
from pitbook.amendments.events import AMENDMENTS, AmendmentEvent, AmendmentProposed
from pitbook.errors import NotFoundError
from pitbook.log.appending import lock
from pitbook.log.database import Connection
from pitbook.log.publishing import events_among
from pitbook.log.reading import read_topics
from pitbook_domain.amending.approval import Decision
from pitbook_domain.errors import Message, quoted


@dataclass
class Amendment:
    id: str
    proposal: AmendmentProposed
    proposed_by: str
    decision: Decision | None = None
    # The position in its target's stream at which it takes effect, once it is approved.
    seq: int = 0
    # The blob of the events that a worker is to append, once they are listed.
    listed: str | None = None
    applied: int = 0
    is_done: bool = False

    def follow(self, event: AmendmentEvent, by: str) -> None:
        match event:
            case events.AmendmentApproved():
                self.decision, self.seq = Decision("approved", by), event.seq
            case events.AmendmentRejected():
                self.decision = Decision("rejected", by)
            case events.AmendmentWithdrawn():
                self.decision = Decision("withdrawn", by)
            case events.AmendmentListed():
                self.listed = event.events
            case events.AmendmentApplied():
                self.applied, self.is_done = event.applied, event.done


def read_amendment(connection: Connection, amendment_id: str) -> Amendment:
    amendment = None
    # Only the last of each type counts, and a large amendment logs its progress many times.
    records = {r.type: r for r in read_topics(connection, AMENDMENTS, [amendment_id])}.values()
    for record, event in events_among(records, AmendmentEvent):
        if isinstance(event, AmendmentProposed):
            amendment = Amendment(amendment_id, event, record.sender)
        elif amendment is not None:
            amendment.follow(event, record.sender)
    if amendment is None:
        raise no_such_amendment(amendment_id)
    return amendment


def hold_amendment(connection: Connection, amendment_id: str) -> Amendment:
    """Read it, and keep anyone else from deciding or applying until the transaction ends."""
    lock(connection, [AMENDMENTS])
    return read_amendment(connection, amendment_id)


def no_such_amendment(amendment_id: str) -> NotFoundError:
    return NotFoundError(
        Message("There is no amendment {amendment}.", amendment=quoted(amendment_id))
    )
