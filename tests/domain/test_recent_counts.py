"""A table's last few days post for a new event what all its days would."""

from datetime import UTC, date, datetime, timedelta
from random import Random

from pitbook_domain.counts.legs import difference
from pitbook_domain.counts.recent import recent_of
from pitbook_domain.counts.tally import count_table
from pitbook_domain.events import (
    ChipsBought,
    ChipsCounted,
    DropCounted,
    FillReceived,
    TableClosed,
    TableOpened,
)

START = datetime(2026, 1, 1, tzinfo=UTC)


def any_event(chance, seq):
    """About four a day. Some come days late, and some name the wrong day."""
    at = START + timedelta(hours=6 * (seq - chance.choice([0] * 12 + [1, 3, 25])))
    day = at.date() + timedelta(days=chance.choice([0] * 25 + [-1, -1, -1, -6, 1]))
    amount = f"{chance.randrange(100)}.00"
    chips = chance.choice([amount, amount, amount, None])
    opening = TableOpened, {"currency": "EUR", "chips": chips, "tracked": chance.random() < 0.5}
    others = [
        (TableClosed, {"chips": chips, "day": day}),
        (ChipsCounted, {"chips": amount, "day": day}),
        (DropCounted, {"amount": amount, "day": day}),
        (FillReceived, {"amount": amount, "slip": str(seq)}),
        (ChipsBought, {"amount": amount}),
    ]
    kind, fields = opening if seq == 1 else chance.choice([opening, *others])
    return kind(id=str(seq), seq=seq, table="T", at=at, gaming_day=str(at.date()), **fields)


def play(start, end):
    """One cent is staked and lost each hour of 2026, except on every third day."""

    def by(point):
        hours = min(max((point.at - START) // timedelta(hours=1), 0), 8760)
        return hours // 72 * 48 + min(hours % 72, 48)

    return by(end) - by(start)


def posted_for(new, events):
    before, after = (count_table("T", each, play).legs for each in (events, [*events, *new]))
    return [(leg.route, leg.amount) for leg in difference(before, after, None) if leg.amount]


def test_new_events_post_the_same_with_or_without_the_days_before_the_cut():
    compared = 0
    for seed in range(300):
        chance = Random(seed)
        *events, one, two, three = (any_event(chance, seq) for seq in range(1, 50))
        if recent := recent_of(events):
            new = [event for event in (one, two, three) if recent.holds(event)]
            assert posted_for(new, recent.events) == posted_for(new, events), seed
            compared += len(recent.events) < len(events)
    assert compared > 100


def test_a_few_days_are_not_cut():
    closers = [
        TableClosed(id=str(n), table="T", at=START, chips="1.00", day=date(2026, 1, n))
        for n in range(1, 5)
    ]
    assert recent_of(closers) is None
