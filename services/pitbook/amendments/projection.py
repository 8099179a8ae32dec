"""The tables `amendments` and `amended_rounds`, and the only SQL that writes them."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain

from pitbook.amendments import events
from pitbook.amendments.events import AMENDMENTS, AmendmentEvent
from pitbook.log.database import Connection, copy_rows
from pitbook.log.projector import Batch, Projector
from pitbook.log.publishing import events_among
from pitbook.rounds.progress import Follower, Progress
from pitbook_domain.book_events import RoundAmended
from pitbook_domain.round.amended import amendments_of
from pitbook_domain.round.reckoning import Reckoning

_DECIDED = "decided_by = %(sender)s, decided_at = %(recorded_at)s WHERE id = %(topic)s"
_STATEMENTS: dict[type[AmendmentEvent], str] = {
    events.AmendmentProposed: """
        INSERT INTO amendments (stream, seq, id, status, target, round, is_span, dispute, days,
                                proposal, proposed_by, proposed_at, rounds)
        VALUES (%(stream)s, %(seq)s, %(topic)s, 'proposed', %(target)s, %(round)s,
                coalesce(%(from)s::text, %(shoe)s::text) IS NOT NULL, %(dispute)s, %(days)s::date[],
                %(body)s, %(sender)s, %(recorded_at)s, %(rounds)s)
    """,
    events.AmendmentApproved: f"""
        UPDATE amendments SET status = 'approved', is_applying = true, {_DECIDED}
    """,
    events.AmendmentRejected: f"""
        UPDATE amendments SET status = 'rejected', rejection = %(reason)s, {_DECIDED}
    """,
    events.AmendmentWithdrawn: f"UPDATE amendments SET status = 'withdrawn', {_DECIDED}",
    events.AmendmentListed: "UPDATE amendments SET rounds = %(rounds)s WHERE id = %(topic)s",
    events.AmendmentApplied: """
        UPDATE amendments SET rounds = %(rounds)s, applied = %(applied)s, is_applying = NOT %(done)s
        WHERE id = %(topic)s
    """,
}
_COLUMNS = (
    *("stream", "round", "seq", "amendment", "day"),
    *("status_before", "owed_before", "status_after", "owed_after", "others"),
)


def _project(connection: Connection, batches: Sequence[Batch]) -> None:
    for batch in batches:
        for record, event in events_among(batch.records, AmendmentEvent):
            connection.execute(_STATEMENTS[type(event)], event.details | record._asdict())


def _pending(connection: Connection) -> int:
    """How many rounds approved amendments have yet to reach."""
    query = "SELECT sum(greatest(rounds - applied, 1)) FROM amendments WHERE is_applying"
    return int(connection.execute(query).fetchall()[0][0] or 0)


def _follow(connection: Connection, progress: Sequence[Progress]) -> None:
    rows = [row for own in progress for row in _amended_rounds(own)]
    if rows:
        copy_rows(connection, "amended_rounds", _COLUMNS, rows)


def _amended_rounds(progress: Progress) -> Iterator[tuple[object, ...]]:
    if RoundAmended not in map(type, progress.events):
        return
    for reckoning in progress.reckonings:
        for event in amendments_of(reckoning.dossier):
            if event.seq >= progress.events[0].seq:
                day = reckoning.day_at(event.seq)
                where = (progress.stream, event.round, event.seq, event.amendment, day)
                stood = map(reckoning.standing_before, (event.seq, event.seq + 1))
                yield *where, *chain.from_iterable(stood), _in_other_units(reckoning, event.seq)


def _in_other_units(reckoning: Reckoning, seq: int) -> str | None:
    if not reckoning.posting_units:
        return None
    sides = [
        (reckoning.owed_before(at), reckoning.standing_before(at)[1] is not None)
        for at in (seq, seq + 1)
    ]
    staked = {u for at, u in reckoning.posting_units.items() if reckoning.postings[at].seq <= seq}
    rows = [
        (
            unit.code,
            unit.decimals,
            *(owed.get(unit, 0) if is_known else None for owed, is_known in sides),
        )
        for unit in sorted(staked)
    ]
    return json.dumps(rows) if rows else None


PROJECTORS = [
    Projector((AMENDMENTS,), ("amendments",), _project, pending=_pending, name="amendments")
]
FOLLOWERS = [Follower(("amended_rounds",), _follow, name="amended_rounds")]
