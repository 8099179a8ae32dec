"""Finding tables and rounds in the projections."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

import msgspec

from pitbook.errors import NotFoundError
from pitbook.log.book import Book
from pitbook.log.database import Connection
from pitbook.log.paging import Page, Pager, map_page
from pitbook.log.reading import read_page
from pitbook.log.rows import columns, read_row, read_rows
from pitbook.log.waiting import let_settle
from pitbook.rounds import stored
from pitbook.rounds.answers import StoredEvent, TableAnswer
from pitbook.rounds.logged import no_such_table
from pitbook.rounds.masking import show_events
from pitbook.rounds.reading import no_such_round, read_round, require_player
from pitbook.rounds.sums import BET_CURRENCY
from pitbook.views.answers import RoundAnswer
from pitbook.views.rounds import describe, describe_reckoning
from pitbook_domain.errors import Message, quoted
from pitbook_domain.events import Payouts
from pitbook_domain.gaming_day import DAY_SLACK
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.view import write_time
from pitbook_domain.streams import TABLE, name_of, table_stream

# Seven boxes, with two bettors behind each. A round with more bets than this is a crowd.
MOST_SEATED = 21

_ROUNDS = f"""
    SELECT day, at, stream, seq, round, currency, payouts, dealer, shoe, {stored.SHEET},
           (SELECT rules FROM rule_sets WHERE stream = rounds.stream AND digest = rounds.rules)
    FROM rounds
"""
_BY_TIME = Pager({"day": date, "at": datetime, "stream": str, "seq": int}, indexed=2)
_BY_STREAM = Pager({"stream": str})
_BY_SEQ = Pager({"seq": int})


class _RoundRow(NamedTuple):
    day: date
    at: datetime
    stream: str
    seq: int
    round: str
    currency: str
    payouts: Payouts
    dealer: str | None
    shoe: str | None
    sheet: bytes
    rules: bytes


class _Named(NamedTuple):
    round: str


class _TableRow(NamedTuple):
    stream: str
    state: bytes
    last_event_at: datetime
    last_recorded_at: datetime


class Beginning(NamedTuple):
    """Where a round's first event stands, and a day that the round has or once had."""

    stream: str
    day: date
    seq: int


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
    round: str | None = None
    # A round fits these and `player` if one of its bets fits them all.
    currency: str | None = None
    brand: str | None = None

    def where(self) -> tuple[str, dict[str, object]]:
        """A condition on the table `rounds`, and its values."""
        values: dict[str, object] = {k: v for k, v in vars(self).items() if v is not None}
        conditions = [_CONDITIONS[name] for name in values if name in _CONDITIONS]
        if self.player is not None or self.brand is not None:
            conditions.append(_HAS_BET.format(" AND ".join(self.of_a_bet())))
        if self.round is not None and self.table is None:
            # The only index of a round's id begins with its table.
            conditions.append("rounds.stream = ANY(ARRAY(SELECT stream FROM tables))")
        if self.table is not None:
            values["stream"] = table_stream(self.table)
        if self.since is not None:
            values["first_day"] = self.since.date() - DAY_SLACK
        if self.until is not None:
            values["last_day"] = self.until.date() + DAY_SLACK
        if self.finding not in (None, "any"):
            conditions.append("%(finding)s = ANY(rounds.findings)")
        return " AND ".join(conditions) or "true", values

    def of_a_bet(self) -> list[str]:
        """Conditions on `bets` beside `rounds`, with the same values."""
        return [each for name, each in _OF_A_BET.items() if getattr(self, name) is not None]


_CONDITIONS = {
    "day": "rounds.day = %(day)s",
    "since": "rounds.day >= %(first_day)s AND rounds.at >= %(since)s",
    "until": "rounds.day <= %(last_day)s AND rounds.at < %(until)s",
    "table": "rounds.stream = %(stream)s",
    "round": "rounds.round = %(round)s",
    "currency": """(
        rounds.currencies IS NULL AND rounds.currency = %(currency)s
        OR %(currency)s = ANY(rounds.currencies)
    )""",
    "dealer": "rounds.dealer = %(dealer)s",
    "shoe": "rounds.shoe = %(shoe)s",
    "status": "rounds.status = %(status)s",
    "finding": "rounds.findings <> '{}'",
}
_OF_A_BET = {
    "player": "bets.player = %(player)s",
    "brand": "bets.brand = %(brand)s",
    "currency": f"{BET_CURRENCY} = %(currency)s",
}
_HAS_BET = """EXISTS (
    SELECT FROM bets WHERE {} AND bets.day = rounds.day
    AND bets.stream = rounds.stream AND bets.round = rounds.round
)"""


def find_rounds(
    book: Book,
    wanted: RoundFilter,
    limit: int = 100,
    cursor: str | None = None,
    *,
    newest_first: bool = False,
    lang: str = "en",
) -> Page[RoundAnswer]:
    where, values = wanted.where()
    query = f"{_ROUNDS} WHERE {where}"
    with book.connection() as connection:
        page = _BY_TIME.read(
            connection, _RoundRow, query, values, limit, cursor, descending=newest_first
        )
    return map_page(page, lambda row: _describe(row, lang, wanted.player, only_in_a_crowd=True))


def first_round(
    connection: Connection, wanted: RoundFilter, *, newest_first: bool = False
) -> str | None:
    """The id of the first that `find_rounds` would give."""
    where, values = wanted.where()
    query = f"SELECT * FROM rounds WHERE {where}"
    page = _BY_TIME.read(connection, _Named, query, values, 1, None, descending=newest_first)
    return next((row.round for row in page["items"]), None)


def get_round(
    book: Book,
    table: str,
    round: str,
    as_of: datetime | None = None,
    lang: str = "en",
    player: str | None = None,
) -> RoundAnswer:
    """As it has been settled and posted. At an earlier time, as the log had it then."""
    if as_of is not None:
        with book.connection() as connection:
            reckoning = read_round(connection, table, round, as_of)
        require_player(reckoning.bets, player)
        return describe_reckoning(reckoning, lang, player)
    if (row := _read_posted(book, table, round)) is None:
        # It may have been recorded a moment ago.
        let_settle(book, table_stream(table))
        row = _read_posted(book, table, round)
    if row is None:
        raise no_such_round(table, round)
    return _describe(row, lang, player)


def _read_posted(book: Book, table: str, round: str) -> _RoundRow | None:
    query = f"{_ROUNDS} WHERE stream = %s AND round = %s"
    with book.connection() as connection:
        return read_row(connection, _RoundRow, query, (table_stream(table), round))


def find_beginnings(connection: Connection, round: str, table: str | None) -> list[Beginning]:
    """The rounds of this id: at one table, or at any."""
    streams = "SELECT stream FROM tables" if table is None else "SELECT %(stream)s::text"
    query = f"""
        SELECT stream, each_day AS day, seq FROM rounds, unnest(earlier_days || day) AS each_day
        WHERE round = %(round)s AND stream = ANY(ARRAY({streams}))
    """
    values = {"round": round, "stream": table_stream(table or "")}
    return read_rows(connection, Beginning, query, values)


def list_tables(book: Book, limit: int = 1000, cursor: str | None = None) -> Page[TableAnswer]:
    with book.connection() as connection:
        page = _BY_STREAM.read(connection, _TableRow, "SELECT * FROM tables", (), limit, cursor)
    return map_page(page, _describe_table)


def get_table(book: Book, table: str) -> TableAnswer:
    query = f"SELECT {columns(_TableRow)} FROM tables WHERE stream = %s"
    with book.connection() as connection:
        row = read_row(connection, _TableRow, query, (table_stream(table),))
    if row is None:
        raise no_such_table(table)
    return _describe_table(row)


def is_open_as_settled(connection: Connection, table: str) -> bool:
    query = "SELECT FROM tables WHERE stream = %s AND is_open"
    return connection.execute(query, (table_stream(table),)).fetchone() is not None


def list_events(
    book: Book, stream: str, limit: int = 100, cursor: str | None = None
) -> Page[StoredEvent]:
    (after,) = _BY_SEQ.key_in(cursor) if cursor else (0,)
    with book.connection() as connection:
        records = read_page(connection, stream, after, limit + 1)
        if not records and not after:
            raise _no_such_stream(stream)
        events = show_events(connection, stream, records)
    return _BY_SEQ.cut(events, lambda event: (event["seq"],), limit, None)


def _no_such_stream(stream: str) -> NotFoundError:
    name = name_of(stream)
    if stream.startswith(TABLE):
        return no_such_table(name)
    return NotFoundError(Message("The book has no cage {cage}.", cage=quoted(name)), "cage")


def _describe_table(row: _TableRow) -> TableAnswer:
    state = stored.read_state(row.state)
    setup = state.station.setup
    return {
        "table": name_of(row.stream),
        "open": state.station.is_open,
        "tracked": state.station.is_tracked,
        "shared": setup.shared,
        "currency": setup.currency,
        "decimals": setup.unit.decimals,
        "payouts": setup.payouts,
        "dealer": setup.dealer,
        "shoe": setup.shoe,
        "rules": msgspec.to_builtins(setup.rules),
        "round_in_play": state.in_play,
        "last_event_at": write_time(row.last_event_at),
        "last_recorded_at": write_time(row.last_recorded_at),
    }


def _describe(
    row: _RoundRow, lang: str, player: str | None, *, only_in_a_crowd: bool = False
) -> RoundAnswer:
    setup = Setup(row.currency, stored.read_rules(row.rules), row.payouts, row.dealer, row.shoe)
    sheet = stored.read_sheet(row.sheet)
    if only_in_a_crowd and len(sheet.bets) <= MOST_SEATED:
        player = None
    require_player(sheet.bets, player)
    place = (name_of(row.stream), row.round, str(row.day), row.at)
    return describe(*place, setup, sheet, lang, player)
