"""The tables `disputes` and `dispute_notes`, written in the transaction that appends."""

from collections.abc import Sequence

from pitbook.disputes.events import (
    DISPUTES,
    DisputeEvent,
    DisputeNoted,
    DisputeOpened,
    DisputeResolved,
)
from pitbook.log.database import Connection
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among

_STATEMENTS: dict[type[DisputeEvent], str] = {
    DisputeOpened: """
        INSERT INTO disputes (
            stream, seq, id, "table", round, at, day, box, player, dealer, amount, currency,
            supervisor, video, claim_digest, opened_by, opened_at, opened_day
        ) VALUES (
            %(stream)s, %(seq)s, %(topic)s, %(table)s, %(round)s, %(at)s, %(day)s, %(box)s,
            %(player)s, %(dealer)s, %(amount)s, %(currency)s, %(supervisor)s, %(video)s,
            %(claim)s, %(sender)s, %(recorded_at)s, %(opened_day)s
        )
    """,
    DisputeNoted: """
        INSERT INTO dispute_notes (stream, dispute, seq, digest, written_by, written_at)
        VALUES (%(stream)s, %(topic)s, %(seq)s, %(note)s, %(sender)s, %(recorded_at)s)
    """,
    DisputeResolved: """
        UPDATE disputes SET outcome = %(outcome)s, fault = %(fault)s, reason_digest = %(reason)s,
            resolved_by = %(sender)s, resolved_at = %(recorded_at)s
        WHERE id = %(topic)s
    """,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, DisputeEvent):
            connection.execute(_STATEMENTS[type(event)], event.details | record._asdict())


PROJECTORS = [Projector((DISPUTES,), ("disputes", "dispute_notes"), _project, name="disputes")]
