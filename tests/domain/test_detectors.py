from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import chain
from math import exp
from random import Random

import msgspec
import pytest

from pitbook.alerts.wording import in_words
from pitbook_domain.alerts.alert import Alert
from pitbook_domain.alerts.floor import FloorDetector
from pitbook_domain.alerts.played import cards_shown
from pitbook_domain.alerts.rivals import RIVALS
from pitbook_domain.alerts.short_counts import Counted, short_counts
from pitbook_domain.alerts.streaks import FALSE_ALARMS_PER_DAY, Allowance, Wager, weigh
from pitbook_domain.money import Unit
from pitbook_domain.round.view import sheet_of
from pitbook_domain.simulation import NO_ERRORS, USUAL_ERRORS, ErrorRates, Faults, Habits, TablePlan
from pitbook_domain.simulation.judged import judged_rounds
from tests.domain.builder import bet

NOON = datetime(2025, 1, 6, 12, tzinfo=UTC)


def table(rounds, seed=1, number=1, **plan):
    plan = TablePlan(name=f"T{number}", number=number, **plan)
    return [played for played, _ in judged_rounds(plan, rounds, seed)]


def detected(*tables):
    """Each subject's latest alert."""
    detector = FloorDetector()
    alerts = [
        alert for played in chain(*tables) for alert in detector.see(played)
    ] + detector.review()
    return list({alert.subject: alert for alert in alerts}.values())


@pytest.mark.parametrize("feed", [{}, {"suits": False, "shuffles": False}], ids=str)
@pytest.mark.parametrize("honest_rounds", [0, 3000])
def test_a_one_box_table_with_no_kings_is_caught_within_200_rounds(feed, honest_rounds):
    faults = Faults(missing=("K",), from_round=honest_rounds + 1)
    rounds = table(honest_rounds + 200, boxes=1, faults=faults, **feed)
    (alert,) = detected(rounds)
    assert (alert.kind, alert.topic, alert.table) == ("shoe", "K", "T1")
    assert abs(sum(played.at < alert.start for played in rounds) - honest_rounds) < 30
    assert alert.seen < alert.expected / 10


def test_an_infinite_deck_with_no_kings_is_caught_without_a_shoe():
    rounds = table(200, boxes=1, faults=Faults(missing=("K",)))
    for played in rounds:
        endless = msgspec.structs.replace(played.setup.rules, decks="infinite")
        played.setup = msgspec.structs.replace(played.setup, rules=endless)
    assert [(alert.kind, alert.topic) for alert in detected(rounds)] == [("shoe", "K")]


def test_one_king_short_in_six_decks_is_named():
    (alert,) = detected(table(2500, boxes=5, faults=Faults(missing=("KS",))))
    assert alert.topic == "KS"
    assert in_words(alert).startswith("Kings of spades may be missing from the shoes at table T1")


def test_a_rank_that_is_too_frequent_is_named():
    (alert,) = detected(table(500, faults=Faults(extra=("AS", "AH", "AD", "AC") * 5)))
    assert in_words(alert).startswith("Aces are too frequent at table T1")
    assert in_words(alert, "fr").startswith("Il sort trop d’as à la table T1")


def test_a_fault_that_is_mended_and_returns_is_two_alerts_with_their_own_times():
    faulty = Faults(missing=("K",))
    days = [
        table(150, seed, faults=faults) for seed, faults in enumerate([faulty, Faults(), faulty])
    ]
    for number, rounds in enumerate(days):
        for played in rounds:
            played.at += timedelta(days=number)
    detector = FloorDetector()
    spans = {alert.start: alert.end for played in chain(*days) for alert in detector.see(played)}
    (first_start, first_end), (second_start, second_end) = spans.items()
    assert first_start == days[0][0].at
    assert first_end < days[1][15].at
    assert days[1][-15].at < second_start < days[2][15].at < second_end


def test_overpayments_that_fall_on_one_player_name_dealer_player_and_sum():
    rounds = table(600, faults=Faults(favouritism=0.15), errors=NO_ERRORS)
    (alert,) = detected(rounds)
    assert (alert.kind, alert.dealer, alert.player) == ("overpayments", "d-11", "p-1001")
    inside = [played for played in rounds if alert.start <= played.at <= alert.end]
    overpaid = [-bet.due for played in inside for bet in played.sheet.bets if bet.due]
    assert (alert.seen, alert.amounts) == (len(overpaid), {"EUR": sum(overpaid)})


def test_overpayments_in_two_currencies_are_added_up_apart():
    rounds = table(600, faults=Faults(favouritism=0.15), errors=NO_ERRORS)
    for each in (each for played in rounds[::2] for each in played.sheet.bets):
        each.unit = Unit("JPY", 0)
    (alert,) = detected(rounds)
    inside = [played for played in rounds if alert.start <= played.at <= alert.end]
    overpaid = Counter()
    for each in (each for played in inside for each in played.sheet.bets):
        overpaid["JPY" if each.unit else "EUR"] -= each.due
    assert (alert.amounts, alert.decimals) == (overpaid, {"EUR": 2, "JPY": 0})


def test_a_common_card_is_seen_once():
    common = bet().bet(box=2).card("TS 9D", boxes=[1, 2]).draw("TH 8C").end()
    assert sorted(cards_shown(sheet_of(common.reckoning))) == ["8C", "9D", "TH", "TS"]


def test_a_dealer_who_overpays_everybody_is_careless_and_favours_nobody():
    errors = replace(NO_ERRORS, overpaid=0.004)
    careless = table(1200, errors=errors, faults=Faults(carelessness=40))
    assert [(alert.kind, alert.dealer) for alert in detected(careless)] == [("error_rate", "d-11")]


def test_a_table_stands_out_when_all_its_dealers_err_even_if_its_peers_come_later():
    alerts = detected(table(1200, errors=USUAL_ERRORS.times(9)), table(1500, number=2))
    assert {(alert.kind, alert.table) for alert in alerts} == {("error_rate", "T1")}
    assert None in {alert.dealer for alert in alerts}


def test_nobody_stands_out_on_a_floor_where_all_err_alike():
    errors = ErrorRates(underpaid=0.02, overpaid=0.02)
    assert detected(*(table(900, number=n, errors=errors) for n in (1, 2, 3))) == []


@pytest.mark.parametrize(
    ("rules", "dealt_as", "words"),
    [
        ("classic", {"blackjack_pays": "6:5"}, "blackjack pays 6:5"),
        ("classic", {"dealer_hits_soft_17": True}, "the dealer hits soft 17"),
        ("vegas", {"dealer_hits_soft_17": False}, "the dealer stands on soft 17"),
        ("vegas", {"hole_card": "no_peek"}, "the dealer does not peek"),
        ("european", {"double_on": "any"}, "other totals may be doubled"),
        ("european", {"surrender": "early"}, "surrender is offered"),
    ],
)
def test_play_or_pay_by_another_rule_names_that_rule(rules, dealt_as, words):
    alerts = detected(table(900, rules=rules, boxes=4, faults=Faults(dealt_as=dealt_as)))
    (alert,) = [alert for alert in alerts if alert.kind == "other_rule"]
    assert f"another rule than its own: {words}." in in_words(alert)


@pytest.mark.parametrize(
    "plan",
    [
        {"suits": False},
        {"shuffles": False},
        {"penetration": 0},
        {"rules": {"decks": 1}, "boxes": 7},
        {"payouts": "cashier"},
        {"payouts": "assumed", "habits": Habits(bet_behind=1)},
    ],
    ids=str,
)
def test_honest_tables_raise_nothing_whatever_their_feed_leaves_out(plan):
    assert detected(table(1000, **plan)) == []


def test_a_feed_that_misses_every_other_shuffle_raises_nothing():
    rounds = table(1500)
    shuffles = sorted({played.shuffle for played in rounds})
    for played in rounds:
        played.shuffle = shuffles.index(played.shuffle) // 2
    assert detected(rounds) == []


def test_the_detector_gives_the_same_alerts_when_stored_and_taken_up_again():
    rounds = table(300, faults=Faults(missing=("Q",), favouritism=0.3))
    kept, stored = FloorDetector(), FloorDetector()
    kinds = set()
    for played in rounds:
        stored = msgspec.json.decode(msgspec.json.encode(stored), type=FloorDetector)
        alerts = kept.see(played)
        assert stored.see(played) == alerts
        kinds |= {alert.kind for alert in alerts}
    assert kinds == {"shoe", "overpayments"}


def test_a_days_stakes_add_up_to_its_allowance_however_many_looks_there_are():
    allowance = Allowance()
    staked = sum(exp(allowance.stake(date(2025, 1, 6), 60, tests=1)) for _ in range(50_000))
    assert 0.99 * FALSE_ALARMS_PER_DAY < staked <= FALSE_ALARMS_PER_DAY


def test_a_test_repeated_all_day_rings_no_more_often_than_it_was_staked():
    random, wager, stake, looks, days = Random(1), Wager(0.2, 0.5), -7.0, 100, 1500
    alarms = 0
    for _ in range(days):
        streaks, rang = {}, False
        for _ in range(looks):
            seen = random.random() < 0.2
            streak = weigh(streaks, "test", wager.gain(seen, 1), stake, NOON, seen, 1)
            rang = rang or bool(streak and streak.rings)
        alarms += rang
    assert 0 < alarms < days * looks * exp(stake)


def counts(*variances, table="T1"):
    days = [NOON + timedelta(days=n) for n in range(len(variances))]
    return [
        Counted(table, day.date(), day, day + timedelta(hours=10), "EUR", 4_000_000, variance)
        for day, variance in zip(days, variances, strict=True)
    ]


def test_counts_that_keep_falling_short_are_added_up():
    (alert,) = short_counts(counts(0, 0, *[-20_000] * 5, 0))
    assert in_words(alert).startswith("Table T1 counted short on 5 of 5 days, by 1,000.00 EUR")
    assert (alert.start, alert.end) == (NOON + timedelta(2), NOON + timedelta(6, hours=10))


def test_even_small_shortfalls_count_if_they_never_go_the_other_way():
    assert [alert.seen for alert in short_counts(counts(*[-100] * 20))] == [20]


@pytest.mark.parametrize(
    "variances", [[], [-900_000], [0] * 40, [-20_000, 20_000] * 20, [9000] * 9 + [-9000] * 5]
)
def test_counts_that_tie_or_err_either_way_raise_nothing(variances):
    assert short_counts(counts(*variances)) == []


@pytest.mark.parametrize("rule", RIVALS)
def test_every_rule_has_its_words_in_both_languages(rule):
    figures = {"seen": 7, "trials": 1200, "amounts": {"EUR": -123_450}}
    alert = Alert(kind="other_rule", topic=rule, table="{x}", start=NOON, end=NOON, **figures)
    assert "7 of the 1,200 rounds that could show it. Players were paid 1,234.50" in in_words(alert)
    assert "1\u202f234,50 EUR de moins" in in_words(alert, "fr")
