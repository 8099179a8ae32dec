"""Taking a dispute in hand, so that what is decided from its history still holds at the commit."""

from pitbook.disputes.events import DISPUTES
from pitbook.disputes.history import History, read_histories
from pitbook.disputes.queries import no_such_dispute
from pitbook.log.appending import lock
from pitbook.log.database import Connection


def hold_dispute(connection: Connection, dispute_id: str) -> History:
    lock(connection, [DISPUTES])
    if (history := read_histories(connection, [dispute_id]).get(dispute_id)) is None:
        raise no_such_dispute(dispute_id)
    return history
