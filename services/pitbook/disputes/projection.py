"""The tables `disputes` and `dispute_notes`, written in the transaction that appends."""

from collections.abc import Sequence

from pitbook.disputes.events import (
    DISPUTES,
    DisputeEvent,
    DisputeNoted,
    DisputeOpened,
    DisputeReopened,
    DisputeResolved,
    DisputeTied,
    GoodwillDecided,
    GoodwillPaidOut,
    GoodwillProposed,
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
    DisputeReopened: """
        UPDATE disputes SET outcome = NULL, fault = NULL, reason_digest = NULL,
            resolved_by = NULL, resolved_at = NULL
        WHERE id = %(topic)s
    """,
    DisputeTied: """
        UPDATE disputes SET "table" = %(table)s, round = %(round)s, at = %(at)s, day = %(day)s,
            box = %(box)s, player = %(player)s, dealer = %(dealer)s, amount = %(amount)s,
            currency = %(currency)s
        WHERE id = %(topic)s
    """,
    GoodwillProposed: "UPDATE disputes SET has_proposal = true WHERE id = %(topic)s",
    GoodwillDecided: """
        UPDATE disputes SET has_proposal = false, goodwill_due = goodwill_due
            + CASE %(status)s::text WHEN 'approved' THEN %(amount)s::numeric ELSE 0 END
        WHERE id = %(topic)s
    """,
    GoodwillPaidOut: """
        UPDATE disputes SET goodwill_due = goodwill_due - %(amount)s::numeric WHERE id = %(topic)s
    """,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, DisputeEvent):
            if statement := _STATEMENTS.get(type(event)):
                connection.execute(statement, event.details | record._asdict())


PROJECTORS = [Projector((DISPUTES,), ("disputes", "dispute_notes"), _project, name="disputes")]
