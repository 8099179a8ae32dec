"""The tables of reports and `day_marks`, and the only SQL that writes them."""

from collections.abc import Iterator, Sequence

from psycopg.types.json import Jsonb

from pitbook.log.database import Connection, columns_of
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import fields_of
from pitbook.rounds.progress import Follower, Progress
from pitbook_domain import events
from pitbook_domain.book_events import Insert, Replace, TableAmended

# One stream for all; each event's topic is its day.
REPORTS = "reports"

_KNOW_DAY = (
    "INSERT INTO report_days (stream, day) VALUES (%(stream)s, %(day)s) ON CONFLICT DO NOTHING"
)
_ANSWER = """
    UPDATE report_days SET answered = %(answers)s, failure = NULL, fingerprint = %(fingerprint)s
    WHERE day = %(day)s
"""
_STATEMENTS = {
    "report_requested": [
        """
        UPDATE report_days SET requested = %(seq)s, requested_by = %(sender)s, failure = NULL
        WHERE day = %(day)s
        """
    ],
    "report_failed": ["UPDATE report_days SET failure = %(cause)s WHERE day = %(day)s"],
    "report_unchanged": [_ANSWER],
    "report_issued": [
        _ANSWER,
        """
        INSERT INTO report_versions (stream, day, number, issued_at, issued_by, is_complete, wins,
                                     bundle, bundle_sha256, summary, basis)
        VALUES (%(stream)s, %(day)s, %(version)s, %(issued_at)s, %(sender)s, %(complete)s,
                %(wins)s, %(bundle)s, %(bundle_sha256)s, %(summary)s, %(basis)s)
        """,
    ],
}
_MARK = """
    INSERT INTO day_marks AS held (stream, day, first_seq, last_seq)
    SELECT * FROM unnest(%s::text[], %s::date[], %s::bigint[], %s::bigint[])
    ON CONFLICT (day, stream) DO UPDATE SET first_seq = least(held.first_seq, excluded.first_seq),
                                            last_seq = greatest(held.last_seq, excluded.last_seq)
"""
_REPORTED = {
    events.TableOpened,
    events.ChipsBought,
    events.ChipsCashed,
    events.FillReceived,
    events.CreditSent,
    events.ChipsCounted,
    events.TableClosed,
    events.DropCounted,
    TableAmended,
}


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for record in (record for batch in batches for record in batch.records):
        fields = fields_of(record)
        values = fields | record._asdict() | {"wins": Jsonb(fields.get("wins"))}
        for statement in (_KNOW_DAY, *_STATEMENTS[record.type]):
            connection.execute(statement, values)


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    """Keep, for each stream and day, the positions between which that day's events lie."""
    marks: dict[tuple[str, str], tuple[int, int]] = {}
    for own in progress:
        for day, first, last in _spans(own):
            low, high = marks.get((own.stream, day), (first, last))
            marks[own.stream, day] = (min(low, first), max(high, last))
    if marks:
        connection.execute(_MARK, columns_of((*key, *span) for key, span in marks.items()))


def _spans(progress: Progress) -> Iterator[tuple[str, int, int]]:
    for reckoning in progress.reckonings:
        played, abandoned = reckoning.dossier.events, reckoning.dossier.abandoned
        yield reckoning.day, played[0].seq, max(played[-1].seq, abandoned.seq if abandoned else 0)
    for event in [event for event in progress.events if type(event) in _REPORTED]:
        for meant in _meant_by(event):
            yield str(getattr(meant, "day", None) or meant.gaming_day), event.seq, event.seq


def _meant_by(event: events.Event) -> Iterator[events.Event]:
    # What is struck moves the ledger or a count, and a report watches those too.
    for change in event.changes if isinstance(event, TableAmended) else ():
        if isinstance(change, Replace | Insert):
            meant = change.corrected if isinstance(change, Replace) else change.inserted
            if meant.gaming_day:
                yield meant
    if not isinstance(event, TableAmended):
        yield event


PROJECTORS = [Projector((REPORTS,), ("report_days", "report_versions"), _project)]
FOLLOWERS = [Follower(("day_marks",), _follow)]
