from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitbook.views.counts import show_count
from pitbook_domain import events as sent
from pitbook_domain.counts.tally import count_table
from pitbook_domain.counts.timeline import Point
from pitbook_domain.gaming_day import Calendar

CALENDAR = Calendar(ZoneInfo("UTC"), time(6))
MARCH = datetime(2026, 3, 1, tzinfo=UTC)


class Table:
    """Times are a day of March and an hour: `(2, 5)` is still the gaming day of the 1st."""

    def __init__(self):
        self.events, self.played = [], []

    def point(self, when):
        at = MARCH + timedelta(days=when[0] - 1, hours=when[1])
        return Point(at, len(self.events) + len(self.played) + 1)

    def add(self, kind, when, **fields):
        at, seq = self.point(when)
        for name in ("amount", "chips"):
            if fields.get(name) is not None:
                fields[name] = str(fields[name])
        if fields.get("day"):
            fields["day"] = date(2026, 3, fields["day"])
        day = CALENDAR.day_of(at).isoformat()
        self.events.append(kind(id=f"e{seq}", at=at, seq=seq, table="T", gaming_day=day, **fields))
        return self

    def open(self, when, chips=None, **fields):
        return self.add(sent.TableOpened, when, chips=chips, currency="JPY", **fields)

    def close(self, when, chips=None, day=None):
        return self.add(sent.TableClosed, when, chips=chips, day=day)

    def count(self, when, chips, day=None):
        return self.add(sent.ChipsCounted, when, chips=chips, day=day)

    def fill(self, when, amount, slip="1"):
        return self.add(sent.FillReceived, when, amount=amount, slip=slip)

    def credit(self, when, amount, slip="2"):
        return self.add(sent.CreditSent, when, amount=amount, slip=slip)

    def buy(self, when, amount):
        return self.add(sent.ChipsBought, when, amount=amount)

    def drop(self, day, amount):
        return self.add(sent.DropCounted, (day + 1, 9), amount=amount, day=day)

    def play(self, when, won):
        self.played.append((self.point(when), won))
        return self

    @property
    def tally(self):
        def play(start, end):
            return sum(won for point, won in self.played if start < point <= end)

        return count_table("T", self.events, play)

    def days(self, *figures):
        return {c.day.day: tuple(getattr(c, f) for f in figures) for c in self.tally.counts}

    @property
    def flags(self):
        return [(c.day.day, flag.code) for c in self.tally.counts for flag in c.flags]

    @property
    def posted(self):
        balances = Counter()
        for (_, _, debit, credit, *_), amount, _ in self.tally.legs:
            balances[debit.removeprefix("table:T:")] += amount
            balances[credit.removeprefix("table:T:")] -= amount
        return {account: amount for account, amount in balances.items() if amount}


def evening(**opening):
    table = Table().open((1, 20), 1000, **opening).buy((1, 21), 500).fill((1, 22), 300)
    return table.play((1, 23), 150).credit((2, 1), 100)


def test_a_short_tray_and_a_short_drop_are_both_variance():
    table = evening().close((2, 4), 840).drop(1, 400).drop(1, 95)
    assert table.days("opener", "fills", "credits", "drop", "closer") == {
        1: (1000, 300, 100, 495, 840)
    }
    shown = show_count(table.tally.counts[0])
    assert (shown["counted_win"], shown["variance"], shown["hold"]) == ("135", "-15", 0.272727)
    assert table.posted == {"variance": 15, "chips": -10, "drop": -5}


def test_nothing_is_known_or_posted_until_both_the_closer_and_the_drop_are_in():
    for table in (evening(), evening().close((2, 4), 840), evening().close((2, 4)).drop(1, 500)):
        assert table.days("counted_win", "hold", "variance") == {1: (None, None, None)}
        assert table.posted == {}


def test_a_drop_of_nothing_has_a_win_and_no_hold():
    table = Table().open((1, 20), 1000).play((1, 21), 40).close((1, 22), 1040).drop(1, 0)
    assert table.days("counted_win", "hold", "variance") == {1: (40, None, 0)}


def test_an_untracked_table_wins_what_its_count_says():
    table = Table().open((1, 20), 1000, tracked=False).close((2, 4), 700).drop(1, 500)
    assert table.days("counted_win", "variance", "untracked_win") == {1: (200, None, 200)}
    assert table.posted == {"win": -200, "chips": -300, "drop": 500}


def test_a_round_entered_at_an_untracked_table_is_not_won_twice():
    table = Table().open((1, 20), 1000, tracked=False).play((1, 21), 30)
    assert table.close((2, 4), 700).drop(1, 500).days("untracked_win") == {1: (170,)}


def test_at_a_table_that_never_closes_money_goes_by_the_count_and_not_by_the_clock():
    table = Table().open((1, 12), 1000).count((1, 18), 5).fill((2, 6.5), 300).play((2, 6.6), 20)
    table.count((2, 7), 1320, day=1).credit((2, 8), 100).play((2, 9), 5).count((3, 5), 1225)
    table.fill((3, 5.5), 50, "3").drop(1, 0).drop(2, 0)
    assert table.days("opener", "fills", "credits", "closer", "variance") == {
        1: (1000, 300, 0, 1320, 0),
        2: (1320, 0, 100, 1225, 0),
        3: (1225, 50, 0, None, None),
    }


def test_events_of_one_instant_stand_in_the_order_of_their_arrival():
    now = (1, 12)
    table = Table().open(now, 1000).play(now, 7).count(now, 1007).play(now, 9).fill(now, 50)
    assert table.drop(1, 0).days("fills", "variance") == {1: (0, 0), 2: (50, None)}


def test_a_fill_that_is_keyed_in_late_mends_its_own_day():
    table = Table().open((1, 20), 1000).close((2, 4), 1300).drop(1, 0).open((2, 20), 1300)
    assert table.posted == {"variance": -300, "chips": 300}
    assert table.fill((1, 22), 300).posted == {}


def test_several_sessions_are_one_count_and_a_change_between_them_is_flagged():
    table = Table().open((1, 10), 1000).close((1, 14), 1000).open((1, 20), 990)
    table.close((2, 4), 990).drop(1, 0)
    assert table.days("opener", "closer", "variance") == {1: (1000, 990, -10)}
    assert table.flags == [(1, "opener_differs")]
    assert table.posted == {"variance": 10, "chips": -10}


@pytest.mark.parametrize("tracked", [True, False])
def test_an_opener_that_differs_overnight_is_flagged_and_posted_but_is_no_win(tracked):
    table = Table().open((1, 20), 1000, tracked=tracked).close((2, 4), 1000).drop(1, 0)
    table.open((2, 20), 975, tracked=tracked).close((3, 4), 975).drop(2, 0)
    assert table.days("opener", "counted_win") == {1: (1000, 0), 2: (975, 0)}
    assert table.flags == [(2, "opener_differs")]
    assert table.posted == {"variance": 25, "chips": -25}


def test_a_fill_to_a_closed_table_is_in_no_count_and_is_no_variance():
    table = Table().open((1, 20), 1000).close((2, 4), 1000).fill((2, 12), 500).open((2, 20), 1500)
    assert table.days("fills") == {1: (0,), 2: (0,)}
    assert table.flags == [(2, "outside_count"), (2, "opener_differs")]
    assert table.posted == {}


def test_a_table_reopened_without_a_count_starts_from_its_last_closer():
    table = Table().open((1, 20), 1000).close((2, 4), 900).open((5, 20))
    assert table.days("opener") == {1: (1000,), 5: (900,)}


def test_a_table_opened_just_before_the_day_starts_opens_that_day():
    table = Table().open((1, 20), 1000).close((2, 2), 1000).open((2, 5.9), 1000)
    assert table.close((3, 2), 1100).days("opener", "closer") == {1: (1000, 1000), 2: (1000, 1100)}


def test_a_closer_keyed_in_after_the_next_opening_takes_none_of_that_days_money():
    table = Table().open((1, 20), 1000).close((2, 4)).open((2, 20), 1000).fill((2, 21), 300)
    table.count((2, 22), 1000, day=1).close((3, 4), 1300).drop(1, 0).drop(2, 0)
    assert table.days("fills", "variance") == {1: (0, 0), 2: (300, 0)}


def test_a_count_that_runs_over_two_days_takes_both_drops():
    table = Table().open((1, 12), 1000).buy((1, 20), 100).drop(1, 100).buy((2, 20), 50)
    table.count((3, 5), 850).drop(2, 50)
    assert table.days("drop", "variance")[2] == (150, 0)
    assert table.flags == [(2, "several_days")]


def test_a_first_opener_comes_from_the_cage_even_if_the_table_was_open_before():
    table = Table().open((1, 12)).close((1, 20)).open((2, 12), 800)
    assert table.posted == {"chips": 800, "cage": -800}


def test_a_table_that_never_counts_its_chips_shows_each_fill_on_its_day():
    table = Table().open((1, 12)).fill((4, 12), 70)
    assert table.days("opener", "fills") == {1: (None, 0), 4: (None, 70)}


@pytest.mark.parametrize(
    ("fills", "credits", "flagged"),
    [
        (["101"], ["102"], []),
        (["101"], ["103"], ["slip_gap"]),
        (["103", "101", "102"], [], []),
        (["F-009", "F-011"], ["C-1"], ["slip_gap"]),
        (["F-1", "F-2"], ["C-7"], []),
        (["101", "102"], ["5001"], []),
        (["101", "901"], [], ["slip_gap"]),
        (["7", "7"], [], ["slip_repeated"]),
        (["lost"], ["9" * 128], []),
    ],
)
def test_slips_are_flagged_when_a_number_is_skipped_or_repeated(fills, credits, flagged):
    table = Table().open((1, 20), 0)
    for slip in fills:
        table.fill((1, 21), 1, slip)
    for slip in credits:
        table.credit((1, 22), 1, slip)
    assert [code for _, code in table.flags] == flagged


def test_a_gap_over_two_days_is_flagged_on_the_second_in_either_language():
    table = Table().open((1, 20), 0).fill((1, 21), 1, "8").close((2, 4), 1).open((2, 20), 1)
    second = table.fill((2, 21), 1, "10").tally.counts[1]
    assert "between 8 and 10" in show_count(second)["flags"][0]["message"]
    assert "entre 8 et 10" in show_count(second, "fr")["flags"][0]["message"]


WHEN = st.tuples(st.integers(1, 4), st.sampled_from([2, 7, 12, 20]))
CHIPS, DAY = st.integers(0, 99), st.none() | st.integers(1, 4)
STEP = st.one_of(
    st.tuples(st.just("open"), WHEN, st.none() | CHIPS),
    st.tuples(st.just("close"), WHEN, st.none() | CHIPS, DAY),
    st.tuples(st.just("count"), WHEN, CHIPS, DAY),
    st.tuples(st.sampled_from(["fill", "credit", "buy", "play"]), WHEN, CHIPS),
    st.tuples(st.just("drop"), st.integers(1, 4), CHIPS),
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(STEP, max_size=14))
def test_whatever_comes_each_slip_and_drop_is_shown_once_and_variance_is_posted(steps):
    table = Table().open((1, 7), 50)
    for name, *values in steps:
        getattr(table, name)(*values)
    counts, legs, *_ = table.tally
    shown = [slip.event for count in counts for slip in count.slips]
    shown += [f.event for count in counts for f in count.flags if f.code == "outside_count"]
    slips = [event.id for event in table.events if hasattr(event, "slip")]
    assert sorted(shown) == sorted(slips)
    drops = sum(step[2] for step in steps if step[0] == "drop")
    assert sum(count.drop or 0 for count in counts) == drops
    for count in counts:
        posted = sum(leg.amount for leg in legs if leg.route[:2] == (count.day, "count"))
        assert posted == -(count.variance or 0)
