"""Projected rounds for one who follows a table's play, or studies many rounds' cards."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from pitbook.log.database import Connection, columns_of
from pitbook.rounds.queries import RoundFilter
from pitbook.rounds.stored import SHEET, read_rules, read_sheet
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.view import Sheet

_BEGUN_AFTER = f"""
    SELECT found.* FROM unnest(%(rounds)s::text[]) AS wanted, LATERAL (
        SELECT seq, day, at, currency, rules, payouts, dealer, {SHEET} FROM rounds
        WHERE stream = (SELECT %(stream)s::text) AND round = wanted AND seq > %(after)s OFFSET 0
    ) AS found ORDER BY seq
"""
_OPEN = """
    SELECT stream, seq FROM (
        SELECT found.* FROM unnest(%s::text[], %s::text[]) AS wanted (stream, round), LATERAL (
            SELECT stream, seq, status FROM rounds
            WHERE stream = wanted.stream AND round = wanted.round OFFSET 0
        ) AS found
    ) AS named WHERE status = 'open'
"""


class PlayedRound(NamedTuple):
    # The position of its first event.
    seq: int
    day: date
    at: datetime
    setup: Setup
    sheet: Sheet


def begun_after(
    connection: Connection, stream: str, rounds: list[str], after: int
) -> list[PlayedRound]:
    """Those of a table's rounds whose first event lies beyond a position, in that order."""
    values = {"stream": stream, "rounds": rounds, "after": after}
    rows = connection.execute(_BEGUN_AFTER, values, binary=True).fetchall()
    if not rows:
        return []
    rule_sets = connection.execute(
        "SELECT digest, rules FROM rule_sets WHERE stream = %s AND digest = ANY(%s)",
        (stream, list({digest for _, _, _, _, digest, *_ in rows})),
    )
    rules = {digest: read_rules(encoded) for digest, encoded in rule_sets}
    return [
        PlayedRound(
            seq, day, at, Setup(currency, rules[digest], payouts, dealer), read_sheet(sheet)
        )
        for seq, day, at, currency, digest, payouts, dealer, sheet in rows
    ]


def starts_of_open(connection: Connection, rounds: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Given a round of each of some streams: where it began, in those where it is still open."""
    return dict(connection.execute(_OPEN, columns_of(rounds)).fetchall()) if rounds else {}


def last_start(connection: Connection, stream: str, first_day: date, last_day: date) -> int:
    """Where a table's last round of these days began; 0 if it has none."""
    query = "SELECT coalesce(max(seq), 0) FROM rounds WHERE stream = %s AND day BETWEEN %s AND %s"
    return int(connection.execute(query, (stream, first_day, last_day)).fetchall()[0][0])


def sending(connection: Connection, within_seconds: float) -> set[str]:
    """The streams of the open tables that have sent something so lately."""
    query = """
        SELECT stream FROM tables
        WHERE is_open AND last_recorded_at > now() - make_interval(secs => %s)
    """
    return {stream for (stream,) in connection.execute(query, (within_seconds,))}


def latest_sheets(connection: Connection, wanted: RoundFilter, limit: int) -> Iterator[Sheet]:
    """Of rounds that are over."""
    where, values = wanted.where()
    query = f"""
        SELECT {SHEET} FROM rounds WHERE {where} AND status <> 'open'
        ORDER BY day DESC, at DESC LIMIT {limit:d}
    """
    return (read_sheet(sheet) for (sheet,) in connection.execute(query, values))
