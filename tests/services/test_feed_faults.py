"""Feeds that restart, send out of order, run late or have the wrong time."""

import json
import random
from datetime import UTC, datetime, timedelta

import pytest

from pitbook.integrity.verifying import verify
from pitbook.log.checkpoints import wait_for
from pitbook.log.rebuilding import rebuild
from pitbook.rounds import settlements
from pitbook_domain.round import judge as judging
from pitbook_domain.round.amended import as_amended
from pitbook_domain.simulation import simulate
from pitbook_domain.table import TableFold
from tests.support.auditing import added, amending, assert_sound, transfers
from tests.support.feed import Feed

ROUND = "/tables/BJ-1/rounds/1"
LOSER = {"cards": "TS 8H", "dealer": "9H TD"}
WINNER = {"cards": "TS KH", "dealer": "9H TD"}


@pytest.fixture
def ana(caller):
    return caller("operator", name="ana")


@pytest.fixture
def amend(caller):
    return amending(caller)


@pytest.fixture
def singly(caller):
    """Sends each event alone, as a table does, and gives the answers' statuses."""

    def send(events):
        feed = caller("feed")
        statuses = [feed.post("/events", event).status_code for event in events]
        feed.settle()
        return statuses

    return send


def codes(round):
    return [finding["code"] for finding in round["findings"]]


def money(round):
    return [(bet["player"], bet["staked"], bet["owed"], bet["paid"]) for bet in round["bets"]]


def a_minute_ago():
    return Feed(start=(datetime.now(UTC) - timedelta(minutes=1)).isoformat())


def numbered(events):
    return [event | {"order": order} for order, event in enumerate(events, 1)]


@pytest.mark.parametrize("has_end", [True, False])
@pytest.mark.parametrize("rest", [timedelta(seconds=20), timedelta(days=1)])
def test_a_reused_id_holds_the_round_and_keeps_its_players_apart(
    book, play, singly, ana, has_end, rest
):
    feed = Feed()
    first = feed.round("1", **WINNER, paid="20")
    play(feed.open() + (first if has_end else first[:-1]))
    before = transfers(ana)
    feed.at += rest
    statuses = singly(feed.round("1", **WINNER, bet="500", player="p-2", paid="1000"))
    is_refused = has_end and rest > timedelta(minutes=5)
    assert statuses == [409 if is_refused else 200] + [200] * 7
    round = ana.get(ROUND).json
    assert (round["status"], codes(round)[0]) == ("held", "round_reused")
    later = (None, "0.00", None, "1000.00") if is_refused else ("p-2", "500.00", None, "1000.00")
    assert money(round) == [("p-1", "10.00", None, "20.00"), later]
    added(ana, before)
    assert_sound(book)


@pytest.mark.parametrize(("sent", "seconds"), [(1, 86_400), (2, 20), (3, 20)])
def test_a_round_that_was_cut_off_early_takes_none_of_the_next_ones_money(
    book, play, singly, ana, amend, sent, seconds
):
    feed = Feed()
    play(feed.open() + feed.deal("1", **WINNER)[:sent])
    before = transfers(ana)
    feed.at += timedelta(seconds=seconds)
    singly(feed.round("1", **WINNER, bet="500", player="p-2", paid="1000"))
    round = ana.get(ROUND).json
    assert codes(round) == ["round_reused"]
    assert money(round) == [("p-1", "10.00", None, "0.00"), ("p-2", "500.00", None, "1000.00")]
    assert amend({"op": "separate", "round": "1b"}, round="1")
    added(ana, before)
    assert money(ana.get(ROUND + "b").json) == [("p-2", "500.00", "1000.00", "1000.00")]
    assert_sound(book)


def test_a_round_may_wait_for_hours_once_its_bet_is_withdrawn(play, ana):
    feed, stake = Feed(), {"round": "1", "player": "p-9", "amount": "5"}
    play(feed.open() + feed.event("bet_placed", **stake) + feed.event("bet_withdrawn", **stake))
    feed.at += timedelta(hours=2)
    play(feed.round("1", paid="25"))
    round = ana.get(ROUND).json
    assert (round["status"], codes(round)) == ("settled", [])


def test_a_new_bet_after_the_table_has_moved_on_holds_the_round_but_a_late_one_does_not(play, ana):
    feed = Feed()
    opening, old = feed.open(), feed.deal("1")
    late = feed.event("bet_placed", round="1", box=2, player="p-2", amount="5")
    play(opening + old + feed.finish("1", paid="25") + feed.round("2") + late)
    assert codes(ana.get(ROUND).json) == ["stray_event", "out_of_order"]
    play(feed.event("bet_placed", round="1", player="p-3", amount="500"))
    assert codes(ana.get(ROUND).json) == ["round_reused"]


def test_an_operator_separates_two_rounds_and_each_is_then_judged(book, play, ana, amend):
    feed = Feed()
    play(feed.open() + feed.round("1", **LOSER))
    play(feed.round("1", **WINNER, bet="500", player="p-2", paid="1000") + feed.round("2"))
    before = transfers(ana)
    taken = {"table": "BJ-1", "round": "1", "reason": "Restart"}
    taken["changes"] = [{"op": "separate", "round": "2"}]
    assert ana.post("/amendments", taken).status_code == 409
    assert amend({"op": "separate", "round": "1b"}, round="1")
    added(ana, before)
    first, later = ana.get(ROUND).json, ana.get(ROUND + "b").json
    assert (codes(first), money(first)) == ([], [("p-1", "10.00", "0.00", "0.00")])
    assert (codes(later), money(later)) == ([], [("p-2", "500.00", "1000.00", "1000.00")])
    assert not amend({"op": "separate", "round": "1c"}, round="1")
    assert ana.get(ROUND + "/evidence").status_code == 200
    assert_sound(book)


def test_a_payout_that_comes_after_the_separation_is_not_the_first_players(book, play, ana, amend):
    feed = Feed()
    play(feed.open() + feed.round("1", **WINNER, paid="20"))
    play(feed.round("1", **WINNER, bet="500", player="p-2") + feed.round("2"))
    assert amend({"op": "separate", "round": "1b"}, round="1")
    play(feed.event("payout_made", round="1", amount="1000"))
    round = ana.get(ROUND).json
    assert money(round) == [("p-1", "10.00", "20.00", "20.00"), (None, "0.00", "0.00", "1000.00")]
    assert "stray_event" in codes(round)
    assert_sound(book)


def test_rounds_that_the_first_judge_merged_still_verify(book, play, ana, monkeypatch):
    feed = Feed()
    with monkeypatch.context() as patch:
        patch.setattr(settlements, "judge", lambda d: judging._judge_play(as_amended(d)))
        play(feed.open() + feed.round("1") + feed.round("1", player="p-2"))
    assert ana.get(ROUND).json["status"] == "settled"
    found = verify(book)
    assert (found.problems, found.divergences) == ([], [])
    assert ana.get(ROUND + "/evidence").status_code == 200


@pytest.mark.parametrize("remedy", ["refund", "void"])
def test_a_round_that_a_late_closer_once_held_still_verifies(book, play, amend, remedy):
    feed = Feed()
    opening, closer = feed.open(), feed.event("table_closed")
    with pytest.MonkeyPatch.context() as as_released:
        as_released.setattr(TableFold, "_is_behind_the_table", lambda *_: False)
        play(opening + feed.deal("1") + closer)
        assert amend({"op": remedy}, round="1")
        wait_for(book)
    list(rebuild(book))
    assert_sound(book)


def test_cards_that_arrive_swapped_are_judged_as_they_came_and_flagged(play, ana):
    feed = Feed()
    opening = feed.open()
    *dealt, four, seven, end = feed.round("1", cards="TS 9H", dealer="8D 2C 4H 7H")
    play([*opening, *dealt, seven, four, end])
    round = ana.get(ROUND).json
    assert (round["status"], round["bets"][0]["owed"]) == ("settled", "20.00")
    assert "out_of_order" in codes(round)
    assert "order of their times" in round["summary"]


def test_a_swap_that_changes_no_amount_is_no_finding(play, ana):
    feed = Feed()
    opening, (bet, first, up, *rest) = feed.open(), feed.round("1", paid="25")
    play([*opening, bet, up, first, *rest])
    assert codes(ana.get(ROUND).json) == []


def test_a_gap_in_the_count_holds_the_round_until_it_is_filled(book, play, ana):
    feed = Feed()
    opening = feed.open()
    events = numbered(feed.round("1", cards="TS 9H", dealer="8D 2C 4H 7H"))
    four = events.pop(6)
    play(opening + events)
    held, before = ana.get(ROUND).json, transfers(ana)
    assert (held["status"], codes(held)) == ("held", ["incomplete"])
    assert "number 7" in held["summary"]
    play([four])
    round = ana.get(ROUND).json
    assert (round["status"], codes(round), round["dealer_hand"]["total"]) == ("settled", [], 21)
    added(ana, before)
    assert_sound(book)


def test_an_operator_can_fill_a_gap(play, ana, amend):
    feed = Feed()
    opening = feed.open()
    events = numbered(feed.round("1", cards="TS 9H", dealer="8D 2C 4H 7H"))
    four = events.pop(6)
    play(opening + events)
    card = {"type": "card_dealt", "to": "dealer", "card": "4H"}
    assert amend({"op": "insert", "after": events[5]["id"], "with": card}, round="1")
    play([four])
    round = ana.get(ROUND).json
    assert (round["dealer_hand"]["total"], codes(round)) == (21, ["stray_event"])


@pytest.mark.parametrize("seed", range(2))
def test_any_arrival_order_of_a_counted_round_gives_one_verdict(book, play, ana, seed):
    chance = random.Random(seed)
    opening, *played = (e for e in simulate(1, 8, seed) if "table" in e)
    rounds = {}
    for event in played:
        if "round" in event:
            rounds.setdefault(event["round"], []).append(event)
    tables, before = {}, {}
    for copy in range(6):
        events = [opening]
        for round in map(numbered, rounds.values()):
            events += chance.sample(round, len(round)) if copy else round
        tables[f"T-{copy}"] = [event | {"table": f"T-{copy}"} for event in events]
    for start in range(0, len(events), 23):
        play([event for events in tables.values() for event in events[start : start + 23]])
        before |= {transfer["id"]: transfer for transfer in added(ana, before)}
    shown = [[r | {"table": ""} for r in ana.all("/rounds", table=table)] for table in tables]
    assert {round["status"] for round in shown[0]} == {"settled"}
    assert all(rounds == shown[0] for rounds in shown)
    assert_sound(book)


def everything_shown(ana, round="1", table="BJ-1"):
    """All that the API says of a round, as text."""
    path = f"/tables/{table}/rounds/{round}"
    answers = [ana.get(path), ana.get(path + "/replay"), ana.get(path + "/evidence")]
    answers += [ana.get("/rounds", table=table), ana.get(f"/tables/{table}/events", limit=1000)]
    answers.append(ana.get(path, as_of=datetime.now(UTC).isoformat()))
    for op in ("void", "refund"):
        asked = {"table": table, "round": round, "reason": "x", "changes": [{"op": op}]}
        answers.append(ana.post("/amendments", asked, dry_run="true"))
    return "".join(json.dumps(answer.json, ensure_ascii=False) for answer in answers)


def is_shown(card, text):
    return f'"{card}"' in text or card[0] + "♣" in text


def test_a_late_round_and_a_late_closer_leave_the_round_in_play_alone(play, ana):
    feed = Feed()
    opening, earlier = feed.open(), feed.round("0")
    closer = feed.event("table_closed", chips="100")
    play(opening + feed.deal("1", dealer="9H 7C"))
    play(earlier + closer)
    assert ana.get(ROUND).json["status"] == "open"
    assert not is_shown("7C", everything_shown(ana))
    table = ana.get("/tables/BJ-1").json
    assert (table["open"], table["round_in_play"]) == (True, "1")
    assert ana.get("/tables/BJ-1/rounds/0").json["status"] == "settled"
    play(feed.event("table_closed"))
    assert (ana.get(ROUND).json["status"], ana.get("/tables/BJ-1").json["open"]) == ("held", False)


@pytest.mark.parametrize("has_reopened", [True, False])
def test_last_nights_closer_with_todays_time_closes_nothing(book, play, caller, ana, has_reopened):
    def closer(day):
        (event,) = feed.event("table_closed", chips="100", day=day)
        assert caller("cashier").post("/events", event).status_code == 200
        ana.settle()
        return ana.get(ROUND).json["status"], ana.get("/tables/BJ-1").json["open"]

    feed = Feed(start="2026-03-13T20:00:00Z")
    play(feed.open())
    feed.at += timedelta(days=1)
    play((feed.open() if has_reopened else []) + feed.deal("1", dealer="9H 7C"))
    assert closer("2026-03-13") == ("open", True)
    assert not is_shown("7C", everything_shown(ana))
    play(feed.finish("1", dealer="9H 7C", paid="25"))
    # Between rounds, it may end a session that ran on past the start of the day.
    assert closer("2026-03-13") == ("settled", has_reopened)
    assert closer("2026-03-14") == ("settled", False)
    assert_sound(book)


def test_an_opening_that_comes_late_between_slow_bets_is_no_reuse(play, ana):
    feed = Feed()
    before, reopening = feed.open() + feed.event("table_closed"), feed.open()
    bet = feed.event("bet_placed", round="1", box=1, player="p-1", amount="5")
    feed.at += timedelta(minutes=6)
    play(before + bet + reopening + feed.round("1", paid="37.50"))
    round = ana.get(ROUND).json
    assert (round["status"], codes(round)) == ("settled", [])


def test_one_round_dated_ahead_does_not_keep_the_table_from_closing(play, ana):
    feed = Feed()
    opening, now = feed.open(), feed.at
    feed.at += timedelta(hours=20)
    ahead = feed.round("0")
    feed.at = now
    play(opening + ahead + feed.deal("1") + feed.event("table_closed"))
    assert (ana.get(ROUND).json["status"], ana.get("/tables/BJ-1").json["open"]) == ("held", False)


def test_a_round_left_within_ten_minutes_keeps_its_hole_card(book, play, ana, amend):
    feed = a_minute_ago()
    play(feed.open() + feed.deal("1", dealer="9H 7C") + feed.round("2"))
    round = ana.get(ROUND).json
    assert (round["status"], round["dealer_hand"]["cards"]) == ("held", ["9H", "??"])
    assert not is_shown("7C", everything_shown(ana))
    assert not amend({"op": "insert", "after": "e-6", "with": {"type": "round_ended"}}, round="1")
    assert amend({"op": "refund"}, round="1")
    ana.settle()
    assert ana.get(ROUND).json["bets"][0]["owed"] == "10.00"
    assert not is_shown("7C", everything_shown(ana))
    assert_sound(book)


def test_a_round_left_longer_ago_shows_its_hole_card(play, ana):
    feed = Feed(start=(datetime.now(UTC) - timedelta(minutes=11)).isoformat())
    play(feed.open() + feed.deal("1", dealer="9H 7C") + feed.round("2"))
    assert ana.get(ROUND).json["dealer_hand"]["cards"] == ["9H", "7C"]
    assert ana.get(ROUND + "/evidence").status_code == 200


@pytest.mark.parametrize("seed", range(3))
def test_no_shuffling_dropping_or_reuse_shows_a_card_in_play(book, caller, ana, seed):
    chance, sender, tables = random.Random(seed), caller("feed"), {}
    for number in range(12):
        feed = a_minute_ago() if number % 2 else Feed()
        feed.table, events = f"T-{number}", []
        opening = feed.open()
        for round in "123":
            played = feed.round(round, paid="25")
            played = numbered(played) if number % 3 == 0 else played
            events += [event for event in played if chance.random() > 0.1]
        if chance.random() < 0.5:
            events += feed.event("table_closed") + feed.open()
        round = tables[feed.table] = chance.choice("12344")
        live = feed.deal(round, dealer="9H 7C", player="p-2")
        events += numbered(live) if number % 3 == 0 else live
        late = [(place + chance.choice([0, 0, 0, 0, 2, 30]), place) for place in range(len(events))]
        arrived = [events[place] for _, place in sorted(late)]
        assert sender.post("/events", opening + arrived, partial="true").status_code == 200
    for _ in ("with the workers behind", "and once they have caught up"):
        for table, round in tables.items():
            assert not is_shown("7C", everything_shown(ana, round, table)), table
        ana.settle()
    assert_sound(book)


@pytest.mark.parametrize("wrong", ["2016-03-14T20:00:00Z", "1970-01-01T00:00:00Z"])
def test_a_round_with_a_wrong_clock_is_flagged_and_an_amendment_moves_it(
    book, play, ana, amend, wrong
):
    feed = Feed()
    opening = feed.open()
    feed.at = datetime.fromisoformat(wrong)
    events = feed.round("1", paid="25")
    play(opening + events)
    skewed, before = ana.get(ROUND).json, transfers(ana)
    assert (skewed["status"], codes(skewed)) == ("settled", ["clock_skew"])
    change = {"op": "replace", "event": events[0]["id"], "with": {"at": "2026-03-14T21:00:00Z"}}
    assert amend(change, round="1")
    moved = added(ana, before)
    round = ana.get(ROUND).json
    assert (round["day"], round["at"], codes(round)) == ("2026-03-14", "2026-03-14T21:00:00Z", [])
    assert sorted(t["day"] for t in moved) == [skewed["day"]] * 4 + ["2026-03-14"] * 4
    assert len(ana.all("/ledger/transfers", round="1")) == 12
    assert {b["balance"] for b in ana.all("/ledger/balances", day=skewed["day"])} == {"0.00"}
    win = ana.all("/ledger/balances", day="2026-03-14", account="table:BJ-1:win")
    assert [balance["balance"] for balance in win] == ["15.00"]
    assert_sound(book)


@pytest.mark.parametrize("corrected", [slice(1, 6), slice(0, 6), slice(0, None)])
def test_correcting_some_of_a_rounds_times_does_not_hold_it(book, play, ana, amend, corrected):
    feed = Feed()
    opening = feed.open()
    feed.at = feed.at.replace(year=2016)
    events = feed.event("bet_placed", round="1", player="p-1", amount="10")
    events += feed.round("1", paid="50")
    play(opening + events)
    changes = [
        {"op": "replace", "event": event["id"], "with": {"at": "2026" + event["at"][4:]}}
        for event in events[corrected]
    ]
    assert amend(*changes, round="1")
    ana.settle()
    round = ana.get(ROUND).json
    assert (round["status"], money(round)) == ("settled", [("p-1", "20.00", "50.00", "50.00")])
    assert codes(round) == ["clock_skew"] * corrected.start
    assert ana.get(ROUND + "/evidence").status_code == 200
    assert_sound(book)


def test_an_end_from_a_slow_clock_is_no_reuse(play, ana):
    feed = Feed()
    opening, (bet, *played, end) = feed.open(), feed.round("1", paid="25")
    play([*opening, bet, *played, end | {"at": bet["at"]}])
    round = ana.get(ROUND).json
    assert (round["status"], money(round)) == ("settled", [("p-1", "10.00", "25.00", "25.00")])
    assert ana.get(ROUND + "/evidence").status_code == 200
