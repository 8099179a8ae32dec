"""A gaming day's rounds, added up or singled out. Amounts are minor units, at `decimals`."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from pitbook.log.database import Connection
from pitbook.log.positions import position
from pitbook.log.rows import read_rows, stream_rows
from pitbook.rounds.progress import PLAY
from pitbook.rounds.stored import SHEET, read_sheet
from pitbook.rounds.sums import BET_UNIT, ROUNDS_BY_CURRENCY
from pitbook_domain.money import Money, Unit
from pitbook_domain.round import blame
from pitbook_domain.round.units import units_staked
from pitbook_domain.round.verdict import Finding


class DealerPlay(NamedTuple):
    """One dealer's rounds at one table, in one currency. A sum over no rounds is None."""

    stream: str
    currency: str
    decimals: int
    dealer: str | None
    rounds: int
    staked: int | None
    owed: int | None
    paid: int | None
    win: int | None
    underpaid: int
    overpaid: int
    voided: int | None
    in_play: int | None


class RoundOfDay(NamedTuple):
    stream: str
    round: str
    at: datetime
    dealer: str | None
    currency: str
    decimals: int
    status: str
    staked: int
    findings: list[str]
    sheet: bytes
    currencies: list[str] | None

    @property
    def unit(self) -> Unit:
        return Unit(self.currency, self.decimals)

    def read_stakes(self) -> list[Money]:
        """In each currency that it has a bet in."""
        if self.currencies is None:
            return [Money(self.staked, self.unit)]
        staked = units_staked(read_sheet(self.sheet).bets, self.unit)
        return [Money(sum(bet.staked for bet in bets), unit) for unit, bets in staked.items()]

    def read_findings(self) -> list[Finding]:
        """What a remedy has made due is no mispay, and is left out."""
        return blame.findings_of_play(read_sheet(self.sheet))


class DealersError(NamedTuple):
    """A round that counts against its dealer: in its table's currency, or in each one mispaid."""

    dealer: str | None
    currency: str
    # Above zero where a bet was paid too little.
    dues: list[Money]


class AssumedPayouts(NamedTuple):
    """The bets of one table that are taken to have been paid, though nobody saw it."""

    stream: str
    currency: str
    decimals: int
    bets: int
    paid: int


class WinningBet(NamedTuple):
    stream: str
    round: str
    at: datetime
    currency: str
    decimals: int
    box: int
    player: str | None
    staked: int
    owed: int


_DECIDED = "FILTER (WHERE status IN ('settled', 'void'))"
_PLAY = f"""
    SELECT stream, currency, decimals, dealer, count(*) {_DECIDED} AS rounds,
           sum(staked) {_DECIDED} AS staked, sum(owed) AS owed, sum(paid) {_DECIDED} AS paid,
           sum(staked - owed) AS win, sum(underpaid) AS underpaid, sum(overpaid) AS overpaid,
           sum(staked) FILTER (WHERE status = 'void') AS voided,
           sum(staked) FILTER (WHERE status IN ('open', 'held')) AS in_play
    FROM {ROUNDS_BY_CURRENCY} WHERE day = %s GROUP BY stream, currency, decimals, dealer
"""
_ASSUMED = f"""
    SELECT stream, {BET_UNIT}, count(*) AS bets, sum(bets.paid - paid_by_cashier) AS paid
    FROM rounds JOIN bets USING (stream, round, day)
    WHERE day = %s AND payouts = 'assumed' AND status = 'settled' AND bets.paid > paid_by_cashier
    GROUP BY 1, 2, 3
"""
_WINNING = f"""
    SELECT stream, round, at, bet.* FROM rounds, LATERAL (
        SELECT {BET_UNIT}, box, player, staked, owed FROM bets
        WHERE stream = rounds.stream AND round = rounds.round
          AND owed - staked >= (%(least)s::numeric[])[coalesce(decimals, rounds.decimals) + 1]
        OFFSET 0
    ) AS bet
    WHERE day = %(day)s AND (
        rounds.owed >= (%(least)s::numeric[])[rounds.decimals + 1] OR currencies IS NOT NULL
    )
    ORDER BY stream, round, box, player NULLS FIRST
"""


def play_by_dealer(connection: Connection, day: date) -> list[DealerPlay]:
    return read_rows(connection, DealerPlay, _PLAY, [day])


def rounds_with_findings(connection: Connection, day: date) -> Iterator[RoundOfDay]:
    return _rounds(connection, "day = %s AND findings <> '{}'", day)


def dealers_errors(connection: Connection, day: date) -> Iterator[DealersError]:
    for found in rounds_with_findings(connection, day):
        sheet = read_sheet(found.sheet)
        is_misdealt = any(each.code != "mispaid" for each in blame.dealers_findings(sheet))
        dues: dict[str, list[Money]] = {found.currency: []} if is_misdealt else {}
        for bet, due in blame.dues_left(sheet):
            unit = bet.unit or found.unit
            dues.setdefault(unit.code, []).append(Money(due, unit))
        yield from (DealersError(found.dealer, *in_currency) for in_currency in dues.items())


def rounds_with_status(connection: Connection, day: date, *statuses: str) -> Iterator[RoundOfDay]:
    """Any status but `settled`."""
    where = "day = %s AND status <> 'settled' AND status = ANY(%s)"
    return _rounds(connection, where, day, list(statuses))


def rounds_with_unaudited_lines(connection: Connection, day: date) -> Iterator[RoundOfDay]:
    """And perhaps others, such as one whose player has the name of such a line."""
    has_one = """(position('"unaudited"' IN sheet) > 0 OR position('"cashed_out"' IN sheet) > 0)"""
    return _rounds(connection, f"day = %s AND status = 'settled' AND {has_one}", day)


def assumed_payouts(connection: Connection, day: date) -> list[AssumedPayouts]:
    return read_rows(connection, AssumedPayouts, _ASSUMED, [day])


def bets_that_won(connection: Connection, day: date, least: Sequence[int]) -> Iterator[WinningBet]:
    """`least[decimals]` is the least to have won, beyond the stake, for a bet of that scale."""
    return stream_rows(connection, WinningBet, _WINNING, {"day": day, "least": list(least)})


def rounds_changed_after(
    connection: Connection, stream: str, day: date, after: int, limit: int
) -> dict[str, str | None]:
    """Each with its dealer."""
    query = """
        SELECT round, dealer FROM rounds WHERE stream = %s AND day = %s AND last_seq > %s
        ORDER BY seq LIMIT %s
    """
    return dict(connection.execute(query, (stream, day, after, limit)).fetchall())


def has_open_round(connection: Connection, day: date) -> bool:
    query = "SELECT FROM rounds WHERE status = 'open' AND day = %s LIMIT 1"
    return connection.execute(query, (day,)).rowcount > 0


def settled_through(connection: Connection, stream: str) -> int:
    """The last position in a table's or a cage's stream that the projections hold."""
    return position(connection, PLAY, stream)


def _rounds(connection: Connection, where: str, *values: object) -> Iterator[RoundOfDay]:
    shown = ", ".join(SHEET if name == "sheet" else name for name in RoundOfDay._fields)
    query = f"SELECT {shown} FROM rounds WHERE {where} ORDER BY stream, round"
    return stream_rows(connection, RoundOfDay, query, values)
