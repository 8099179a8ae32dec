"""The sample casino's play: three whole gaming days, and today up to the present."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from pitbook.demo import private_table
from pitbook_domain.gaming_day import Calendar
from pitbook_domain.money import unit_of
from pitbook_domain.round.view import write_time
from pitbook_domain.simulation import (
    ONLINE_HABITS,
    USUAL_ERRORS,
    Faults,
    Sitting,
    TablePlan,
    WireEvent,
    events_of,
    interleave,
)

NAME = "Sample Casino"
ONLINE_TABLE = "LIVE-1"
CAGE = "main"
EURO = unit_of("EUR")

_SEED = 21
_DAYS = 3
_ROUNDS_A_DAY = 150
_ROUNDS_TODAY = 40
_OPENS_AFTER = timedelta(hours=14)
_PRIVATE_PLAY_BEGAN = timedelta(minutes=12)
# Not `classic`, whose early surrender gives the player the edge.
_RULES = {"preset": "vegas", "min_bet": "10.00", "max_bet": "500.00"}
_FLOOR = TablePlan(name="", rules=_RULES, errors=USUAL_ERRORS.times(1.8), cage=CAGE)
_ONLINE_SIDE_BETS = {
    "any_pair": "standard",
    "hot_3": "standard",
    "bust_it": "standard",
    "royal_match": {
        "cards": "first_two",
        "lines": [
            {"name": "royal", "when": {"ranks": "KQ", "suited": True}, "pays": 25},
            {"name": "suited", "when": {"suited": True}, "pays": "5:2"},
        ],
    },
}
TABLES = [
    replace(_FLOOR, name="BJ-1", number=1, boxes=5),
    replace(_FLOOR, name="BJ-2", number=2, rules={"preset": "european", "min_bet": "50.00"}),
    # The fault to discover: yesterday, the kings were left out of this table's new decks.
    replace(
        _FLOOR,
        name="BJ-3",
        number=3,
        faults=Faults(missing=("K",), from_round=(_DAYS - 1) * _ROUNDS_A_DAY + 60),
    ),
    replace(
        _FLOOR,
        name=ONLINE_TABLE,
        number=5,
        # The main game of BJ-2, so that the start waits for no more odds.
        rules={"preset": "european", "side_bets": _ONLINE_SIDE_BETS},
        payouts="cashier",
        boxes=2,
        habits=ONLINE_HABITS,
        other_currencies=("USD",),
        brands=("harbour", "meadow"),
    ),
]


def ended_days(calendar: Calendar, now: datetime) -> list[date]:
    today = calendar.day_of(now)
    return [today - timedelta(days=ago) for ago in range(_DAYS, 0, -1)]


def play(calendar: Calendar, now: datetime) -> Iterator[WireEvent]:
    days = ended_days(calendar, now)
    sittings = [Sitting(day, evening_of(calendar, day), _ROUNDS_A_DAY) for day in days]
    feeds = [events_of(plan, [*sittings, _today(calendar, now)], _SEED) for plan in TABLES]
    evenings = [(sitting.day, sitting.opens) for sitting in sittings]
    evenings.append((calendar.day_of(now), now - _PRIVATE_PLAY_BEGAN))
    return interleave([*feeds, private_table.play(evenings), _untracked_table(calendar, days)])


def evening_of(calendar: Calendar, day: date) -> datetime:
    return calendar.start_of(day) + _OPENS_AFTER


def _today(calendar: Calendar, now: datetime) -> Sitting:
    today, pace = calendar.day_of(now), timedelta(seconds=_FLOOR.round_seconds)
    rounds = min((now - calendar.start_of(today)) // pace, _ROUNDS_TODAY)
    return Sitting(today, now - rounds * pace, rounds, closes=False)


def _untracked_table(calendar: Calendar, days: list[date]) -> Iterator[WireEvent]:
    """An ordinary table with no feed: the book hears only of its buy-ins and counts."""
    chips = 15_000
    for day, (drop, win) in zip(days, [(4200, 615), (3100, -240), (5600, 1085)], strict=True):
        opener, chips = chips, chips - drop + win
        yield from untracked_evening(calendar, "BJ-4", day, opener, drop, chips)


def untracked_evening(
    calendar: Calendar, table: str, day: date, opener: int, drop: int, closer: int
) -> Iterator[WireEvent]:
    happenings: dict[int, tuple[str, WireEvent]] = {
        0: ("table_opened", {"currency": "EUR", "tracked": False, "chips": f"{opener}.00"}),
        20: ("chips_bought", {"amount": f"{drop}.00"}),
        180: ("table_closed", {"chips": f"{closer}.00", "day": str(day)}),
        210: ("drop_counted", {"amount": f"{drop}.00", "day": str(day)}),
    }
    for minutes, (kind, fields) in happenings.items():
        at = write_time(evening_of(calendar, day) + timedelta(minutes=minutes))
        yield {"id": f"{day}-{kind}", "type": kind, "table": table, "at": at, **fields}
