"""Reading what a table has played since the watch last looked, in order of arrival."""

from bisect import bisect_left
from datetime import date, timedelta
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.reading import read_types
from pitbook.rounds import stored
from pitbook_domain.book_events import read_event
from pitbook_domain.round.dossier import Setup
from pitbook_domain.round.view import Sheet
from pitbook_domain.streams import name_of
from pitbook_domain.watch.played import Played

STRETCH_EVENTS = 5000
# A round's payouts may follow its end, and so arrive in a later request. Until the table is this
# many rounds further on, or has been silent this long, one that lacks them is no dealer's error.
_GRACE_ROUNDS = 3
_GRACE_SECONDS = 10
_COUNTING = ("chips_counted", "table_closed", "drop_counted", "table_amended")

# Most tables of a live floor have only gone on with one open round. They are left out.
_UNWATCHED = """
    SELECT * FROM (
        SELECT stream, coalesce(watch.seq, 0) AS watched, checkpoints.seq AS settled,
               is_open AND last_recorded_at > now() - make_interval(secs => %s) AS is_sending
        FROM tables JOIN checkpoints USING (stream) LEFT JOIN table_watches AS watch USING (stream)
    ) AS own
    WHERE settled > watched AND (is_sending AND (
        SELECT status = 'open' AND seq = watched + 1 FROM rounds
        WHERE stream = own.stream AND round = (
            SELECT topic FROM events WHERE stream = own.stream AND seq = settled
        )
    )) IS NOT true
"""
# The next day's rounds too, as a day's count may be sent among them.
_UNWATCHED_OF_DAY = """
    SELECT true FROM (SELECT %s::text AS stream, %s::date AS next_day, %s::bigint AS seq) AS given
    WHERE seq < (
        SELECT max(seq) FROM rounds
        WHERE stream = given.stream AND day BETWEEN next_day - 1 AND next_day
    )
"""
# By way of the log's key, so that settling need not keep an index for the watch.
_ROUNDS = """
    SELECT found.* FROM (
        SELECT DISTINCT topic FROM events
        WHERE stream = %(stream)s AND seq > %(after)s AND seq <= %(through)s
    ) AS named, LATERAL (
        SELECT seq, day, at, currency, rules, payouts, dealer, sheet FROM rounds
        WHERE stream = %(stream)s AND round = named.topic AND seq > %(after)s OFFSET 0
    ) AS found ORDER BY seq
"""
_SHUFFLES = """
    SELECT seq FROM events
    WHERE stream = %(stream)s AND topic IS NULL AND type = 'shoe_shuffled' AND seq <= %(through)s
    AND seq >= coalesce((
        SELECT seq FROM events
        WHERE stream = %(stream)s AND topic IS NULL AND type = ANY(ARRAY['shoe_shuffled'])
        AND seq <= %(after)s ORDER BY type DESC, seq DESC LIMIT 1
    ), 0) ORDER BY seq
"""


class Unwatched(NamedTuple):
    stream: str
    watched: int
    settled: int
    is_sending: bool

    @property
    def is_close(self) -> bool:
        return self.settled - self.watched < 2 * STRETCH_EVENTS


class Stretch(NamedTuple):
    stream: str
    through: int
    rounds: list[Played]
    # The gaming days on which a count was made or corrected.
    counted: list[date]
    # The table has played far more than one stretch holds.
    has_more: bool = False


def unwatched(connection: Connection) -> list[Unwatched]:
    """Live tables come first, so that they never wait behind a long import."""
    tables = map(Unwatched._make, connection.execute(_UNWATCHED, (_GRACE_SECONDS,)))
    return sorted(tables, key=lambda table: (not table.is_close, table.watched, table.stream))


def is_watched_through(connection: Connection, day: date) -> bool:
    """Whether all that is left to watch is a long import's later days."""
    for table in unwatched(connection):
        place = (table.stream, day + timedelta(days=1), table.watched)
        if table.is_close or connection.execute(_UNWATCHED_OF_DAY, place).fetchone():
            return False
    return True


def read_stretch(connection: Connection, table: Unwatched) -> Stretch:
    through = table.settled if table.is_close else table.watched + STRETCH_EVENTS
    rounds = _read_rounds(connection, table.stream, table.watched, through)
    for seq, played in rounds[-_GRACE_ROUNDS:] if table.is_close else ():
        if played.sheet.status == "open" or (table.is_sending and _may_gain_events(played.sheet)):
            through = seq - 1
            break
    over = [played for seq, played in rounds if seq <= through and played.sheet.status != "open"]
    counting = read_types(connection, table.stream, _COUNTING, table.watched, through)
    events = [read_event(record.body, record.seq) for record in counting]
    days = [getattr(event, "day", None) or stored.read_day(event.gaming_day) for event in events]
    return Stretch(table.stream, through, over, days, has_more=not table.is_close)


def _may_gain_events(sheet: Sheet) -> bool:
    return any(finding.code in ("mispaid", "incomplete") for finding in sheet.findings)


def _read_rounds(
    connection: Connection, stream: str, after: int, through: int
) -> list[tuple[int, Played]]:
    span = {"stream": stream, "after": after, "through": through}
    rows = connection.execute(_ROUNDS, span, binary=True).fetchall()
    if not rows:
        return []
    shuffles = [0, *(seq for (seq,) in connection.execute(_SHUFFLES, span))]
    rule_sets = connection.execute(
        "SELECT digest, rules FROM rule_sets WHERE stream = %s AND digest = ANY(%s)",
        (stream, list({row[4] for row in rows})),
    )
    rules = {digest: stored.read_rules(encoded) for digest, encoded in rule_sets}
    table, rounds = name_of(stream), []
    for seq, day, at, currency, digest, payouts, dealer, sheet in rows:
        shuffle = shuffles[bisect_left(shuffles, seq) - 1] or None
        setup = Setup(currency, rules[digest], payouts, dealer)
        rounds.append((seq, Played(table, day, at, shuffle, setup, stored.read_sheet(sheet))))
    return rounds
