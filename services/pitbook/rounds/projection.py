"""The tables `tables`, `rule_sets`, `rounds` and `bets`, and the only SQL that writes them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple

from pitbook.log.database import Connection, columns_of, copy_rows, sync_rows
from pitbook.log.projector import Batch
from pitbook.log.reading import read_topics_across
from pitbook.rounds import stored
from pitbook.rounds.day_marks import DAY_MARKS
from pitbook.rounds.progress import Progress
from pitbook_domain.book_events import read_event
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.events import SENT_TYPES, Payouts, RoundEvent
from pitbook_domain.origin import dossier_from, is_marked, write_origin
from pitbook_domain.round.dossier import Dossier, Setup
from pitbook_domain.round.reckoning import Reckoning
from pitbook_domain.round.secrecy import concealed, unfinished_cards
from pitbook_domain.round.units import units_staked
from pitbook_domain.round.view import sheet_of
from pitbook_domain.streams import name_of
from pitbook_domain.table import TableFold, TableState

TABLES = ("tables", "rule_sets", "rounds", "bets")
FOLLOWERS = [DAY_MARKS]

_ROUND_COLUMNS = (
    {"stream": "text", "round": "text", "seq": "bigint", "last_seq": "bigint"}
    | {"day": "date", "at": "timestamptz"}
    | dict.fromkeys(("status", "currency", "dealer", "shoe", "payouts", "rules"), "text")
    | {"decimals": "smallint"}
    | {"findings": "text[]"}
    | dict.fromkeys(("staked", "owed", "paid", "underpaid", "overpaid"), "numeric")
    | {"sheet": "bytea", "origin": "bytea"}
    | {"masked_sheet": "bytea", "masked_until": "timestamptz", "earlier_days": "date[]"}
    | {"currencies": "text[]"}
)
_BET_COLUMNS = (
    {"stream": "text", "round": "text", "day": "date"}
    | {"position": "integer", "box": "integer", "player": "text"}
    | dict.fromkeys(("staked", "owed", "paid", "paid_by_cashier"), "numeric")
    | {"currency": "text", "decimals": "smallint", "brand": "text"}
)
_WANTED = "unnest(%s::text[], %s::text[]) AS wanted (stream, round)"
_IS_WANTED = "stream = wanted.stream AND round = wanted.round"
_KNOWN = "stream, round, currency, payouts, dealer, shoe, origin, " + (
    "(SELECT rules FROM rule_sets WHERE stream = rounds.stream AND digest = rounds.rules)"
)
_RECALL = f"""
    SELECT found.* FROM {_WANTED}, LATERAL (
        SELECT {_KNOWN} FROM rounds WHERE {_IS_WANTED} OFFSET 0
    ) AS found
"""
# One statement, so that the table's state and its rounds are of the same moment.
_PROJECTED = f"""
    SELECT seq, state, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM tables WHERE stream = %s AND seq IS NOT NULL
    UNION ALL SELECT NULL, NULL, * FROM ({_RECALL}) AS recalled
"""
_DELETE_ROUNDS = f"""
    DELETE FROM rounds WHERE ctid = ANY(ARRAY(
        SELECT (SELECT ctid FROM rounds WHERE {_IS_WANTED}) FROM {_WANTED}
    ))
"""
_HELD_BETS = f"""
    SELECT found.* FROM {_WANTED}, LATERAL (
        SELECT ctid, {", ".join(_BET_COLUMNS)} FROM bets WHERE {_IS_WANTED} OFFSET 0
    ) AS found
"""
_WRITE_TABLES = """
    INSERT INTO tables (stream, currency, dealer, shoe, payouts, is_open, is_tracked,
                        last_event_at, last_recorded_at, state, decimals, seq)
    SELECT * FROM unnest(%s::text[], %s::text[], %s::text[], %s::text[], %s::text[], %s::bool[],
                         %s::bool[], %s::timestamptz[], %s::timestamptz[], %b::bytea[],
                         %s::smallint[], %s::bigint[])
    ON CONFLICT (stream) DO UPDATE SET
        currency = excluded.currency, dealer = excluded.dealer, shoe = excluded.shoe,
        payouts = excluded.payouts, is_open = excluded.is_open, is_tracked = excluded.is_tracked,
        last_event_at = greatest(excluded.last_event_at, tables.last_event_at),
        last_recorded_at = greatest(excluded.last_recorded_at, tables.last_recorded_at),
        state = excluded.state, seq = excluded.seq
"""
_WRITE_RULES = """
    INSERT INTO rule_sets (stream, digest, rules)
    SELECT * FROM unnest(%s::text[], %s::text[], %s::bytea[]) ON CONFLICT DO NOTHING
"""


class Projected(NamedTuple):
    """A table as far as it has been projected."""

    seq: int
    state: TableState
    # Some of its rounds, as yet without their events.
    dossiers: dict[str, Dossier]


def read_projected(
    connection: Connection, stream: str, rounds: Collection[str]
) -> Projected | None:
    values = (stream, [stream] * len(rounds), list(rounds))
    table, dossiers = None, {}
    for seq, state, *known in connection.execute(_PROJECTED, values, binary=True):
        if seq is None:
            dossier = _dossier_of(*known)
            dossiers[dossier.round] = dossier
        else:
            table = Projected(seq, stored.read_state(state), dossiers)
    return table


def read_states(connection: Connection, streams: Sequence[str]) -> dict[str, TableState]:
    found = connection.execute(
        "SELECT stream, state FROM tables WHERE stream = ANY(%s)", (list(streams),), binary=True
    )
    return {stream: stored.read_state(state) for stream, state in found}


def recall(
    connection: Connection, rounds: Mapping[str, set[str]], starts: Mapping[str, int]
) -> dict[tuple[str, str], Dossier]:
    """Those of each stream's rounds that are projected, with their events before its start."""
    wanted = [(stream, round) for stream, some in rounds.items() for round in some]
    known: dict[tuple[str, str], Dossier] = {}
    found = connection.execute(_RECALL, columns_of(wanted), binary=True) if wanted else ()
    for stream, round, *row in found:
        known[stream, round] = _dossier_of(stream, round, *row)
    for record in read_topics_across(connection, list(known)):
        event = read_event(record.body, record.seq)
        if record.seq < starts[record.stream] and isinstance(event, RoundEvent):
            known[record.stream, event.round].events.append(event)
    return known


def write_tables(
    connection: Connection,
    batches: Sequence[Batch],
    folds: Mapping[str, TableFold],
    progress: Mapping[str, Progress],
) -> None:
    rows = [_table_row(b, folds[b.stream].state, progress[b.stream]) for b in batches]
    connection.execute(_WRITE_TABLES, columns_of(rows))
    rule_sets = [
        (stream, stored.digest_of(rules), encode_sorted(rules))
        for stream, fold in folds.items()
        for rules in fold.rules_met
    ]
    if rule_sets:
        connection.execute(_WRITE_RULES, columns_of(rule_sets))


def write_rounds(connection: Connection, progress: Sequence[Progress]) -> None:
    earlier = [(own.stream, round) for own in progress for round in own.earlier]
    held_bets = []
    if earlier:
        connection.execute(_DELETE_ROUNDS, columns_of(earlier))
        held_bets = connection.execute(_HELD_BETS, columns_of(earlier)).fetchall()
    rounds, bets = [], []
    rules, digest = None, ""
    for own in progress:
        for reckoning in own.reckonings:
            if reckoning.setup.rules is not rules:
                rules = reckoning.setup.rules
                digest = stored.digest_of(rules)
            rounds.append(_round_row(own.stream, reckoning, digest))
            place = (own.stream, reckoning.dossier.round, stored.read_day(reckoning.day))
            bets += [
                (
                    *place, n, b.box, b.player, b.staked, b.owed, b.paid, b.paid_by_cashier,
                    b.unit and b.unit.code, b.unit and b.unit.decimals, b.brand,
                )
                for n, b in enumerate(reckoning.bets)
            ]  # fmt: skip
    if rounds:
        copy_rows(connection, "rounds", _ROUND_COLUMNS, rounds)
    sync_rows(connection, "bets", _BET_COLUMNS, held_bets, bets)


def _dossier_of(
    stream: str,
    round: str,
    currency: str,
    payouts: Payouts,
    dealer: str | None,
    shoe: str | None,
    origin: bytes | None,
    rules: bytes,
) -> Dossier:
    if origin is not None:
        return dossier_from(origin, name_of(stream), round, [])
    setup = Setup(currency, stored.read_rules(rules), payouts, dealer, shoe)
    return Dossier(name_of(stream), round, setup, [])


def _table_row(batch: Batch, state: TableState, progress: Progress) -> tuple[Any, ...]:
    station, setup = state.station, state.station.setup
    # Only what the table itself sends says that its feed is alive.
    is_sent = [record.type in SENT_TYPES for record in batch.records]
    last_at, last_recorded_at = (
        max(map(attrgetter(name), compress(some, is_sent)), default=stored.NEVER)
        for name, some in (("at", progress.events), ("recorded_at", batch.records))
    )
    return (
        *(batch.stream, setup.currency, setup.dealer, setup.shoe, setup.payouts),
        *(station.is_open, station.is_tracked, last_at, last_recorded_at, encode_sorted(state)),
        *(setup.unit.decimals, batch.records[-1].seq),
    )


def _round_row(stream: str, reckoning: Reckoning, digest: str) -> tuple[Any, ...]:
    dossier, setup = reckoning.dossier, reckoning.setup
    staked = owed = paid = underpaid = overpaid = 0
    currencies = None
    for bet in reckoning.bets:
        if bet.unit is not None:
            currencies = currencies or [u.code for u in units_staked(reckoning.bets, setup.unit)]
            continue
        staked += bet.staked
        paid += bet.paid
        if bet.owed is not None:
            owed += bet.owed
            if bet.owed > bet.paid:
                underpaid += bet.owed - bet.paid
            else:
                overpaid += bet.paid - bet.owed
    # Kept only where the other columns do not say it all.
    origin = None
    if is_marked(dossier) or dossier.setup != setup:
        origin = write_origin(dossier)
    last_seq = max(dossier.events[-1].seq, dossier.abandoned.seq if dossier.abandoned else 0)
    codes = sorted({finding.code for finding in reckoning.findings}) if reckoning.findings else []
    day, verdict, earlier_days = stored.read_day(reckoning.day), reckoning.verdict, None
    if reckoning.datings:
        earlier_days = sorted({stored.read_day(dating.day) for dating in reckoning.datings} - {day})
    masked_sheet, masked_until = _masked(reckoning)
    return (
        stream, dossier.round, dossier.events[0].seq, last_seq, day, reckoning.at,
        verdict.status, setup.currency, setup.dealer, setup.shoe, setup.payouts, digest,
        setup.unit.decimals, codes, staked, owed if verdict.is_decided else None, paid,
        underpaid, overpaid, encode_sorted(sheet_of(reckoning)), origin,
        masked_sheet, masked_until, earlier_days or None, currencies,
    )  # fmt: skip


def _masked(reckoning: Reckoning) -> tuple[bytes, datetime] | tuple[None, None]:
    """The sheet to show, and until when, of a round that its table may not really have left."""
    cards = None if reckoning.verdict.hides_cards else unfinished_cards(reckoning)
    if cards is None:
        return None, None
    seen = concealed(reckoning, {card.id for card in (*cards.in_play, *cards.afterwards)})
    return encode_sorted(sheet_of(seen)), cards.secret_until
