"""Reading disputes. Text that has been redacted is None."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple, cast

from pitbook.amendments import queries as amendments
from pitbook.amendments.of_day import costs_of_disputes
from pitbook.disputes.answers import Dispute, DisputeFacts, DisputeFile, Note
from pitbook.disputes.describing import describe_history
from pitbook.disputes.events import AboutPlay
from pitbook.disputes.history import read_histories
from pitbook.errors import NotFoundError
from pitbook.log.blobs import read_texts
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import MAX_LIMIT, Page, Pager
from pitbook.log.rows import columns, read_row, read_rows
from pitbook.rounds.logged import read_station
from pitbook_domain.errors import Message, quoted
from pitbook_domain.money import Money, sum_by_currency
from pitbook_domain.round.units import unit_for
from pitbook_domain.round.view import write_time


class _DisputeRow(NamedTuple):
    id: str
    table: str
    round: str | None
    at: datetime
    day: date
    box: int | None
    player: str | None
    dealer: str | None
    amount: str | None
    currency: str
    supervisor: str | None
    video: str | None
    claim_digest: str
    opened_by: str
    opened_at: datetime
    opened_day: date
    outcome: str | None
    fault: str | None
    reason_digest: str | None
    resolved_by: str | None
    resolved_at: datetime | None


class _NoteRow(NamedTuple):
    dispute: str
    digest: str
    written_by: str
    written_at: datetime


_SELECT = f"SELECT {columns(_DisputeRow)} FROM disputes"
_NOTES = f"SELECT {columns(_NoteRow)} FROM dispute_notes WHERE dispute = ANY(%s) ORDER BY seq"
HAS_GOODWILL_WAITING = "(has_proposal OR goodwill_due <> 0)"
_STATUSES = {
    None: "true",
    "open": "outcome IS NULL",
    "resolved": "outcome IS NOT NULL",
    "goodwill_waiting": HAS_GOODWILL_WAITING,
}
_AS_OPENED = Pager({"seq": int})


def show(book: Book, dispute_id: str) -> DisputeFile:
    """A dispute with its notes, the amendments that name it, and what they cost."""
    with book.snapshot() as connection:
        return read_file(book, connection, dispute_id)


def read_file(book: Book, connection: Connection, dispute_id: str) -> DisputeFile:
    """For a caller that has a snapshot, or the lock on the disputes' stream."""
    row = read_row(connection, _DisputeRow, f"{_SELECT} WHERE id = %s", [dispute_id])
    if row is None:
        raise no_such_dispute(dispute_id)
    (dispute,) = _with_texts(connection, [row])
    named = amendments.search(book, dispute=dispute_id, limit=MAX_LIMIT)["items"]
    history = read_histories(connection, [dispute_id])[dispute_id]
    zero = zero_of(connection, history.about)
    costs = costs_of_disputes(connection, [dispute_id]).get(dispute_id, ())
    own, *others = sum_by_currency([history.granted(zero), *(c.amount for c in costs)]).values()
    done = describe_history(connection, history, zero)
    found = cast("DisputeFile", {**dispute, **done, "amendments": named, "cost": str(own)})
    if any(others):
        found["other_costs"] = [{"currency": m.unit.code, "amount": str(m)} for m in others if m]
    return found


def zero_of(connection: Connection, about: AboutPlay) -> Money:
    """No money, in the unit that a dispute counts in."""
    return Money(0, unit_for(about.currency, read_station(connection, about.table).setup.unit))


def search(
    book: Book,
    *,
    status: str | None = None,
    table: str | None = None,
    round: str | None = None,
    player: str | None = None,
    day: date | None = None,
    order: str = "oldest",
    limit: int = 100,
    cursor: str | None = None,
) -> Page[Dispute]:
    wanted = {"table": table, "round": round, "player": player, "day": day}
    given = {name: value for name, value in wanted.items() if value is not None}
    where = " AND ".join([_STATUSES[status], *(f'"{name}" = %({name})s' for name in given)])
    query, descending = f"SELECT * FROM disputes WHERE {where}", order == "newest"
    with book.snapshot() as connection:
        page = _AS_OPENED.read(
            connection, _DisputeRow, query, given, limit, cursor, descending=descending
        )
        return {"items": _with_texts(connection, page["items"]), "next": page["next"]}


def of_day(connection: Connection, day: date) -> list[DisputeFacts]:
    """Those about a gaming day's play, or opened during it, without any of their free text."""
    query = f"{_SELECT} WHERE day = %s OR opened_day = %s ORDER BY seq"
    return [_describe(row) for row in read_rows(connection, _DisputeRow, query, [day, day])]


def disputes_of(
    connection: Connection, players: Sequence[str], first: date, last: date
) -> list[DisputeFacts]:
    """Those about the play of these gaming days, without any of their free text."""
    query = f"{_SELECT} WHERE player = ANY(%s) AND day BETWEEN %s AND %s ORDER BY seq"
    rows = read_rows(connection, _DisputeRow, query, [list(players), first, last])
    return [_describe(row) for row in rows]


def count_open(connection: Connection) -> int:
    query = "SELECT count(*) FROM disputes WHERE outcome IS NULL"
    return int(connection.execute(query).fetchall()[0][0])


def count_goodwill_waiting(connection: Connection) -> int:
    """The disputes whose goodwill awaits an approver or a cashier."""
    query = f"SELECT count(*) FROM disputes WHERE {HAS_GOODWILL_WAITING}"
    return int(connection.execute(query).fetchall()[0][0])


def no_such_dispute(dispute_id: str) -> NotFoundError:
    cause = Message("The book has no dispute {dispute}.", dispute=quoted(dispute_id))
    return NotFoundError(cause, "dispute")


def _describe(row: _DisputeRow) -> DisputeFacts:
    return {
        "id": row.id,
        "status": "resolved" if row.outcome else "open",
        "table": row.table,
        "round": row.round,
        "at": write_time(row.at),
        "day": row.day.isoformat(),
        "box": row.box,
        "player": row.player,
        "dealer": row.dealer,
        "amount": row.amount,
        "currency": row.currency,
        "supervisor": row.supervisor,
        "video": row.video,
        "claim_digest": row.claim_digest,
        "opened_by": row.opened_by,
        "opened_at": write_time(row.opened_at),
        "opened_day": row.opened_day.isoformat(),
        "outcome": row.outcome,
        "fault": row.fault,
        "reason_digest": row.reason_digest,
        "resolved_by": row.resolved_by,
        "resolved_at": write_time(row.resolved_at) if row.resolved_at else None,
    }


def _with_texts(connection: Connection, rows: Sequence[_DisputeRow]) -> list[Dispute]:
    notes = read_rows(connection, _NoteRow, _NOTES, [[row.id for row in rows]])
    digests = [digest for row in rows for digest in (row.claim_digest, row.reason_digest) if digest]
    texts = read_texts(connection, [*digests, *(note.digest for note in notes)])
    notes_of: dict[str, list[Note]] = {row.id: [] for row in rows}
    for note in notes:
        text, at = texts.get(note.digest), write_time(note.written_at)
        notes_of[note.dispute].append(
            Note(text=text, digest=note.digest, by=note.written_by, at=at)
        )
    return [
        {
            **_describe(row),
            "claim": texts.get(row.claim_digest),
            "reason": texts.get(row.reason_digest or ""),
            "notes": notes_of[row.id],
        }
        for row in rows
    ]
