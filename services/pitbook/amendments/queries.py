"""Finding amendments in the projection."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import msgspec

from pitbook.amendments.papers import read_paper
from pitbook.amendments.previews import Preview
from pitbook.amendments.record import no_such_amendment
from pitbook.amendments.shown import Json, show_players, show_preview
from pitbook.log import blobs
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.views.counts import show_count
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.money import write_amount
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import CAGE, TABLE, cage_stream, name_of, table_stream

STATUSES = ("proposed", "approved", "rejected")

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
_TOUCHED = """
    SELECT amendment, round, status_before, status_after, owed_before, owed_after
    FROM amended_rounds WHERE day = %s ORDER BY seq
"""
_AS_PROPOSED = ("round", "from", "to", "shoe", "dispute", "changes", "currency", "difference")


class _Row(NamedTuple):
    proposal: Json
    seq: int
    id: str
    status: str
    target: str
    proposed_by: str
    proposed_at: datetime
    decided_by: str | None
    decided_at: datetime | None
    rejection: str | None
    rounds: int
    applied: int
    is_applying: bool


def get(book: Book, amendment_id: str) -> Json:
    with book.connection() as connection:
        return _describe_all(connection, [_require(connection, amendment_id)])[0]


def show(book: Book, amendment_id: str, lang: str = "en") -> Json:
    """The amendment, with its first rounds and its counts as they were previewed."""
    with book.connection() as connection:
        row = _require(connection, amendment_id)
        currency, left_open = row.proposal["currency"], row.proposal["left_open"]
        preview = show_preview(_preview(connection, row), row.target, currency, left_open, lang)
        return _describe_all(connection, [row])[0] | preview


def players_of(book: Book, amendment_id: str) -> list[Json]:
    """Every player whom it affects, with their sums as they were previewed."""
    with book.connection() as connection:
        row = _require(connection, amendment_id)
        currency = row.proposal["currency"]
        players = show_players(_preview(connection, row).impact, currency)
    return [player | {"currency": currency} for player in players]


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
) -> Page:
    """With `table`, `round` also finds the wider amendments that reached that round."""
    target = table_stream(table) if table else cage and cage_stream(cage)
    values: Json = {"status": status, "target": target, "round": round, "dispute": dispute}
    conditions = [_CONDITIONS[name] for name, value in values.items() if value is not None]
    if spans_only:
        conditions.append("is_span")
    if cursor is not None:
        (values["seq"],) = read_cursor(cursor, tuple[int])
        conditions.append("seq < %(seq)s" if newest_first else "seq > %(seq)s")
    order = f"ORDER BY seq {'DESC' if newest_first else ''} LIMIT {limit + 1:d}"
    with book.connection() as connection:
        rows = _read(connection, f"{' AND '.join(conditions) or 'true'} {order}", values)
        found = list(zip(rows, _describe_all(connection, rows), strict=True))
    return page_of(found, limit, key=lambda pair: (pair[0].seq,), show=lambda pair: pair[1])


def approved_for_day(connection: Connection, day: date, *, reason: bool = True) -> list[Json]:
    """The approved amendments that touch a gaming day, each with what it did to that day."""
    rows = _read(connection, _OF_DAY, {"day": day})
    touched = defaultdict(list)
    for amendment_id, *change in connection.execute(_TOUCHED, (day,)):
        touched[amendment_id].append(change)
    amendments = _describe_all(connection, rows, with_texts=reason)
    for row, amendment in zip(rows, amendments, strict=True):
        currency, preview = row.proposal["currency"], _preview(connection, row)
        amendment["touched"] = [_describe_touch(change, currency) for change in touched[row.id]]
        amendment["counts"] = {
            name: [show_count(count) for count in side.counts if count.day == day]
            for name, side in (("before", preview.before), ("after", preview.after))
        }
    return amendments


def reason_digests(connection: Connection, amendment_id: str) -> list[str]:
    return _digests([_require(connection, amendment_id)])


def _require(connection: Connection, amendment_id: str) -> _Row:
    rows = _read(connection, "id = %(id)s", {"id": amendment_id})
    if not rows:
        raise no_such_amendment(amendment_id)
    return rows[0]


def _read(connection: Connection, where: str, values: Json) -> list[_Row]:
    query = f"SELECT {', '.join(_Row._fields)} FROM amendments WHERE {where}"
    found = connection.execute(query, values, prepare=False)
    return [_Row(msgspec.json.decode(proposal), *rest) for proposal, *rest in found]


def _preview(connection: Connection, row: _Row) -> Preview:
    return read_paper(connection, row.proposal["preview"], Preview)


def _digests(rows: Sequence[_Row]) -> list[str]:
    return [digest for row in rows for digest in (row.proposal["reason"], row.rejection) if digest]


def _describe_all(
    connection: Connection, rows: Sequence[_Row], *, with_texts: bool = True
) -> list[Json]:
    texts = blobs.read_texts(connection, _digests(rows)) if with_texts else {}
    return [
        {
            "id": row.id,
            "status": row.status,
            "table": name_of(row.target) if row.target.startswith(TABLE) else None,
            "cage": name_of(row.target) if row.target.startswith(CAGE) else None,
            **{name: row.proposal[name] for name in _AS_PROPOSED},
            "reason": texts.get(row.proposal["reason"]),
            "proposed_by": row.proposed_by,
            "proposed_at": write_time(row.proposed_at),
            "decided_by": row.decided_by,
            "decided_at": row.decided_at and write_time(row.decided_at),
            "rejection": texts.get(row.rejection or ""),
            "rounds": row.rounds,
            "applied": row.applied,
            "applying": row.is_applying,
        }
        for row in rows
    ]


def _describe_touch(change: list[Any], currency: str) -> Json:
    round, status_before, status_after, *owed = change
    before, after = (None if amount is None else write_amount(amount, currency) for amount in owed)
    statuses = {"status_before": status_before, "status_after": status_after}
    return {"round": round, **statuses, "owed_before": before, "owed_after": after}
