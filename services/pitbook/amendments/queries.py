"""Finding amendments in the projection."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple, get_args

from pitbook.amendments.answers import (
    AffectedPlayer,
    AmendedRound,
    AmendmentAnswer,
    AmendmentOfDay,
    AmendmentStatus,
    PreviewedAmendment,
)
from pitbook.amendments.describing import describe_players, describe_preview
from pitbook.amendments.events import AmendmentProposed
from pitbook.amendments.previews import Preview
from pitbook.amendments.state import no_such_amendment
from pitbook.amendments.storing import load
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager
from pitbook.log.rows import columns, read_row, read_rows
from pitbook.views.counts import show_count
from pitbook_domain.catalogue import decode
from pitbook_domain.money import Unit
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import CAGE, TABLE, cage_stream, name_of, table_stream

STATUSES = get_args(AmendmentStatus)

_CONDITIONS = {
    "status": "status = %(status)s",
    "target": "target = %(target)s",
    "dispute": "dispute = %(dispute)s",
    "round": """(round = %(round)s OR id = ANY(ARRAY(
        SELECT amendment FROM amended_rounds WHERE stream = %(target)s AND round = %(round)s
    )))""",
}
_OF_DAY = """
    status = 'approved' AND (days @> ARRAY[%(day)s::date]
    OR id = ANY(ARRAY(SELECT DISTINCT amendment FROM amended_rounds WHERE day = %(day)s)))
    ORDER BY decided_at, seq
"""
_BY_AGE = Pager({"seq": int})


@dataclass
class _Row:
    # The stored body of its proposal.
    proposal: bytes
    seq: int
    id: str
    status: AmendmentStatus
    target: str
    proposed_by: str
    proposed_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    rejection: str | None
    rounds: int
    applied: int
    is_applying: bool

    @cached_property
    def proposed(self) -> AmendmentProposed:
        return decode(self.proposal, AmendmentProposed)


class _RoundRow(NamedTuple):
    amendment: str
    round: str
    status_before: str | None
    status_after: str
    owed_before: int | None
    owed_after: int | None
    # For each other currency: its code and decimals, and what was owed in it before and after.
    others: list[tuple[str, int, int | None, int | None]] | None


_SELECT = f"SELECT {columns(_Row)} FROM amendments"
_ROUNDS_OF_DAY = f"SELECT {columns(_RoundRow)} FROM amended_rounds WHERE day = %s ORDER BY seq"


def get(book: Book, amendment_id: str) -> AmendmentAnswer:
    with book.connection() as connection:
        return _describe_all(connection, [_require(connection, amendment_id)])[0]


def show(book: Book, amendment_id: str, lang: str = "en") -> PreviewedAmendment:
    """The amendment, with its first rounds and its counts as they were previewed."""
    with book.connection() as connection:
        row = _require(connection, amendment_id)
        proposed, preview = row.proposed, _preview(connection, row)
        return {
            **_describe_all(connection, [row])[0],
            **describe_preview(preview, row.target, proposed.unit, proposed.left_open, lang),
        }


def players_of(book: Book, amendment_id: str) -> list[AffectedPlayer]:
    """Every player whom it affects, with their sums as they were previewed."""
    with book.connection() as connection:
        row = _require(connection, amendment_id)
        if (unit := row.proposed.unit) is None:
            return []
        players = describe_players(_preview(connection, row).impact, unit)
    return [{"currency": unit.code, **player} for player in players]


def search(
    book: Book,
    *,
    status: str | None = None,
    table: str | None = None,
    cage: str | None = None,
    round: str | None = None,
    dispute: str | None = None,
    spans_only: bool = False,
    limit: int = 100,
    cursor: str | None = None,
    newest_first: bool = False,
) -> Page[AmendmentAnswer]:
    """With `table`, `round` also finds the wider amendments that reached that round."""
    target = table_stream(table) if table else cage and cage_stream(cage)
    values = {"status": status, "target": target, "round": round, "dispute": dispute}
    conditions = [_CONDITIONS[name] for name, value in values.items() if value is not None]
    if spans_only:
        conditions.append("is_span")
    query = f"{_SELECT} WHERE {' AND '.join(conditions) or 'true'}"
    with book.connection() as connection:
        page = _BY_AGE.read(connection, _Row, query, values, limit, cursor, descending=newest_first)
        return {"items": _describe_all(connection, page["items"]), "next": page["next"]}


def approved_for_day(
    connection: Connection, day: date, *, reason: bool = True
) -> list[AmendmentOfDay]:
    """The approved amendments that touch a gaming day, each with what it did to that day."""
    rows = read_rows(connection, _Row, f"{_SELECT} WHERE {_OF_DAY}", {"day": day})
    touched = defaultdict(list)
    for round in read_rows(connection, _RoundRow, _ROUNDS_OF_DAY, (day,)):
        touched[round.amendment].append(round)
    found: list[AmendmentOfDay] = []
    for row, answer in zip(rows, _describe_all(connection, rows, with_texts=reason), strict=True):
        unit, preview = row.proposed.unit, _preview(connection, row)
        before, after = (
            [show_count(count) for count in side.counts if count.day == day]
            for side in (preview.before, preview.after)
        )
        rounds = (
            [e for each in touched[row.id] for e in _describe_round(each, unit)] if unit else []
        )
        found.append({**answer, "touched": rounds, "counts": {"before": before, "after": after}})
    return found


def proposals_near(
    connection: Connection, target: str, status: str, days: Sequence[date], dispute: str | None
) -> list[AmendmentProposed]:
    """Those of a table or a cage that touch one of the days, or name the dispute."""
    query = f"{_SELECT} WHERE target = %s AND status = %s AND (days && %s OR dispute = %s)"
    rows = read_rows(connection, _Row, query, (target, status, list(days), dispute))
    return [row.proposed for row in rows]


def reason_digests(connection: Connection, amendment_id: str) -> list[str]:
    return _digests([_require(connection, amendment_id)])


def _require(connection: Connection, amendment_id: str) -> _Row:
    row = read_row(connection, _Row, f"{_SELECT} WHERE id = %s", (amendment_id,))
    if row is None:
        raise no_such_amendment(amendment_id)
    return row


def _preview(connection: Connection, row: _Row) -> Preview:
    preview = load(connection, row.proposed.preview, Preview)
    if unit := row.proposed.unit:
        # The first release stored a count without its decimals.
        for count in (*preview.before.counts, *preview.after.counts):
            count.decimals = unit.decimals
    return preview


def _digests(rows: Sequence[_Row]) -> list[str]:
    return [digest for row in rows for digest in (row.proposed.reason, row.rejection) if digest]


def _describe_all(
    connection: Connection, rows: Sequence[_Row], *, with_texts: bool = True
) -> list[AmendmentAnswer]:
    texts = blobs.read_texts(connection, _digests(rows)) if with_texts else {}
    answers: list[AmendmentAnswer] = [
        {
            "id": row.id,
            "status": row.status,
            "table": name_of(row.target) if row.target.startswith(TABLE) else None,
            "cage": name_of(row.target) if row.target.startswith(CAGE) else None,
            "round": row.proposed.round,
            "from": row.proposed.start,
            "to": row.proposed.end,
            "shoe": row.proposed.shoe,
            "dispute": row.proposed.dispute,
            "changes": row.proposed.changes,
            "currency": row.proposed.currency,
            "difference": row.proposed.difference,
            "reason": texts.get(row.proposed.reason),
            "proposed_by": row.proposed_by,
            "proposed_at": write_time(row.proposed_at),
            "decided_by": row.decided_by,
            "decided_at": write_time(row.decided_at) if row.decided_at else None,
            "rejection": texts.get(row.rejection or ""),
            "rounds": row.rounds,
            "applied": row.applied,
            "applying": row.is_applying,
        }
        for row in rows
    ]
    for row, answer in zip(rows, answers, strict=True):
        if others := row.proposed.differences[1:]:
            answer["other_differences"] = [
                {"currency": each.unit.code, "amount": str(each)} for each in others
            ]
    return answers


def _describe_round(row: _RoundRow, unit: Unit) -> Iterator[AmendedRound]:
    def owed(unit: Unit, before: int | None, after: int | None) -> AmendedRound:
        return {
            "round": row.round,
            "status_before": row.status_before,
            "status_after": row.status_after,
            "owed_before": None if before is None else unit.write(before),
            "owed_after": None if after is None else unit.write(after),
        }

    yield owed(unit, row.owed_before, row.owed_after)
    for code, decimals, before, after in row.others or ():
        yield {**owed(Unit(code, decimals), before, after), "currency": code}
