"""Finding tables and rounds in the projections."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

import msgspec

from pitbook.errors import NotFoundError
from pitbook.log.book import Book
from pitbook.log.reading import read_page
from pitbook.rounds import stored
from pitbook.rounds.dossiers import no_such_round, require_dossier
from pitbook.rounds.masking import Json, show_events
from pitbook.views.rounds import describe, describe_reckoning
from pitbook.web.paging import Page, page_of, read_cursor
from pitbook_domain.errors import quoted
from pitbook_domain.gaming_day import DAY_SLACK
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.reckoning import reckon
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import name_of, table_stream

_SELECT = """
    SELECT day, at, stream, seq, round, currency, payouts, dealer, shoe, sheet,
           (SELECT rules FROM rule_sets WHERE stream = rounds.stream AND digest = rounds.rules)
    FROM rounds
"""


@dataclass(frozen=True, kw_only=True)
class RoundFilter:
    day: date | None = None
    # From `since` up to, and not including, `until`.
    since: datetime | None = None
    until: datetime | None = None
    table: str | None = None
    player: str | None = None
    dealer: str | None = None
    shoe: str | None = None
    status: str | None = None
    # A finding's code, or "any".
    finding: str | None = None

    def where(self) -> tuple[str, dict[str, Any]]:
        """A condition on the table `rounds`, and its values."""
        values: dict[str, Any] = {k: v for k, v in vars(self).items() if v is not None}
        conditions = [_CONDITIONS[name] for name in values]
        if self.table is not None:
            values["stream"] = table_stream(self.table)
        if self.since is not None:
            values["first_day"] = self.since.date() - DAY_SLACK
        if self.until is not None:
            values["last_day"] = self.until.date() + DAY_SLACK
        if self.finding not in (None, "any"):
            conditions.append("%(finding)s = ANY(rounds.findings)")
        return " AND ".join(conditions) or "true", values


_CONDITIONS = {
    "day": "rounds.day = %(day)s",
    "since": "rounds.day >= %(first_day)s AND rounds.at >= %(since)s",
    "until": "rounds.day <= %(last_day)s AND rounds.at < %(until)s",
    "table": "rounds.stream = %(stream)s",
    "player": """EXISTS (
        SELECT FROM bets WHERE bets.player = %(player)s AND bets.day = rounds.day
        AND bets.stream = rounds.stream AND bets.round = rounds.round
    )""",
    "dealer": "rounds.dealer = %(dealer)s",
    "shoe": "rounds.shoe = %(shoe)s",
    "status": "rounds.status = %(status)s",
    "finding": "rounds.findings <> '{}'",
}


def find_rounds(
    book: Book,
    wanted: RoundFilter,
    limit: int = 100,
    cursor: str | None = None,
    *,
    newest_first: bool = False,
    lang: str = "en",
) -> Page:
    where, values = wanted.where()
    if cursor is not None:
        beyond = "<" if newest_first else ">"
        after = read_cursor(cursor, tuple[date, datetime, str, int])
        values |= dict(zip("abcd", after, strict=True))
        where += f" AND (day, at) {beyond}= (%(a)s, %(b)s)"
        where += f" AND (day, at, stream, seq) {beyond} (%(a)s, %(b)s, %(c)s, %(d)s)"
    order = "day DESC, at DESC, stream DESC, seq DESC" if newest_first else "day, at, stream, seq"
    with book.connection() as connection:
        # Not prepared: the best index differs from one value of a filter to the next.
        rows = connection.execute(
            f"{_SELECT} WHERE {where} ORDER BY {order} LIMIT {limit + 1:d}", values, prepare=False
        ).fetchall()
    return page_of(rows, limit, key=lambda row: row[:4], show=lambda row: _describe(row, lang))


def get_round(
    book: Book, table: str, round: str, as_of: datetime | None = None, lang: str = "en"
) -> Json:
    with book.connection() as connection:
        if as_of is not None:
            return describe_reckoning(
                reckon(require_dossier(connection, table, round, as_of)), lang
            )
        row = connection.execute(
            f"{_SELECT} WHERE stream = %s AND round = %s", (table_stream(table), round)
        ).fetchone()
    if row is None:
        raise no_such_round(table, round)
    return _describe(row, lang)


def list_tables(book: Book, limit: int = 1000, cursor: str | None = None) -> Page:
    (after,) = read_cursor(cursor, tuple[str]) if cursor else ("",)
    rows = _read_tables(book, "stream > %s ORDER BY stream LIMIT %s", after, limit + 1)
    return page_of(rows, limit, key=lambda row: row[:1], show=_describe_table)


def get_table(book: Book, table: str) -> Json:
    rows = _read_tables(book, "stream = %s", table_stream(table))
    if not rows:
        raise NotFoundError(f"The book has no table {quoted(table)}.", "table")
    return _describe_table(rows[0])


def list_events(book: Book, stream: str, limit: int = 100, cursor: str | None = None) -> Page:
    (after,) = read_cursor(cursor, tuple[int]) if cursor else (0,)
    with book.connection() as connection:
        records = read_page(connection, stream, after, limit + 1)
        if not records and not after:
            kind = stream.partition(":")[0]
            raise NotFoundError(f"The book has no {kind} {quoted(name_of(stream))}.", kind)
        events = show_events(connection, stream, records)
    return page_of(events, limit, key=lambda event: (event["seq"],), show=lambda event: event)


def _read_tables(book: Book, where: str, *values: object) -> list[tuple[Any, ...]]:
    query = f"SELECT stream, state, last_event_at, last_recorded_at FROM tables WHERE {where}"
    with book.connection() as connection:
        return connection.execute(query, values).fetchall()


def _describe_table(row: tuple[Any, ...]) -> Json:
    stream, encoded, last_event_at, last_recorded_at = row
    state = stored.read_state(encoded)
    setup = state.station.setup
    return {
        "table": name_of(stream),
        "open": state.station.is_open,
        "tracked": state.station.is_tracked,
        "currency": setup.currency,
        "payouts": setup.payouts,
        "dealer": setup.dealer,
        "shoe": setup.shoe,
        "rules": msgspec.to_builtins(setup.rules),
        "round_in_play": state.in_play,
        "last_event_at": write_time(last_event_at),
        "last_recorded_at": write_time(last_recorded_at),
    }


def _describe(row: tuple[Any, ...], lang: str) -> Json:
    day, at, stream, _, round, currency, payouts, dealer, shoe, sheet, rules = row
    setup = Setup(currency, stored.read_rules(rules), payouts, dealer, shoe)
    return describe(name_of(stream), round, day, at, setup, stored.read_sheet(sheet), lang)
