"""The odds of Charlie, Free Bet, the infinite deck and every side bet."""

from copy import deepcopy
from functools import cache
from itertools import groupby, permutations, product
from operator import attrgetter

import msgspec
import pytest

from pitbook_domain.cards import RANKS, SUITS, count
from pitbook_domain.events import RoundEvent, SentEvent
from pitbook_domain.money import unit_of
from pitbook_domain.odds.departures import departures
from pitbook_domain.odds.edge import not_modelled, odds_of
from pitbook_domain.odds.game import POINTS, Game, Variant, game_of, total_of
from pitbook_domain.odds.side_bets import offer_odds
from pitbook_domain.odds.spread import CHANCE
from pitbook_domain.odds.strategy import best_move, column_of
from pitbook_domain.odds.wagers import Wagers, expectation_of
from pitbook_domain.rules import Rules, spell_out
from pitbook_domain.simulation import BY_THE_BOOK, NO_ERRORS, Habits, TablePlan, simulate
from pitbook_domain.simulation.judged import judged_rounds
from tests.domain.own_side_bets import OWN, bet
from tests.domain.test_odds import edge, rules

FREE_BET = spell_out("free-bet", "EUR")
DECK = [rank + suit for rank in RANKS for suit in SUITS]


def side_edge(kind, listed="standard", **changes):
    table = rules(side_bets={kind: listed}, **changes)
    return 100 * offer_odds(table.offer(kind), game_of(table)).house_edge


def test_every_rule_is_in_the_analysis_or_known_to_move_no_figure():
    read = {*Game._fields, *Variant._fields, "side_bets"}
    read |= {"dealer_blackjack_takes", "dealer_hits_soft_17"}
    idle = {"hole_card", "split_by", "insurance", "dealer_finishes"}
    idle |= {"chip", "rounding", "min_bet", "max_bet"}
    assert set(Rules.__struct_fields__) - read == idle


def test_a_game_keeps_its_variant_when_it_is_copied_or_changed():
    game = game_of(FREE_BET)
    assert deepcopy(game) == game != Game(*game[:10])
    assert game._replace(decks=8) == game_of(msgspec.structs.replace(FREE_BET, decks=8))
    assert "free_splits=True" in repr(game)


@pytest.mark.parametrize(("cards", "published"), [(6, -0.16), (5, -1.46)])
def test_a_charlie_is_worth_what_is_published(cards, published):
    assert edge(decks=8, charlie=cards) - edge(decks=8) == pytest.approx(published, abs=0.03)


def test_free_bet_has_the_published_edge():
    assert 100 * odds_of(FREE_BET).house_edge == pytest.approx(1.0, abs=0.15)


@pytest.mark.parametrize(
    ("kind", "decks", "published"),
    [
        ("hot_3", 6, "5.4894"),
        ("hot_3", 4, "5.6542"),
        ("lucky_ladies", 6, "24.7089"),
        ("lucky_lucky", 6, "2.66"),
    ],
)
def test_a_side_bets_edge_is_the_published_one_to_its_last_digit(kind, decks, published):
    assert f"{side_edge(kind, decks=decks):.{len(published.split('.')[1])}f}" == published


def test_an_infinite_deck_pairs_one_time_in_thirteen():
    won = (25 * 1 + 8 * 3 - 48) / 52
    assert side_edge("any_pair", decks="infinite") == pytest.approx(-100 * won, abs=1e-6)


def test_a_casinos_own_bet_has_the_edge_of_dealing_out_every_hand():
    offer = rules(side_bets=OWN).offer("royal_match")
    hands = list(permutations(DECK, 2))
    won = sum(offer.best(offer.bet.lines_made(cards))[0] or -1 for cards in hands) / len(hands)
    assert side_edge("royal_match", OWN["royal_match"], decks=1) == pytest.approx(-100 * won)


@pytest.mark.parametrize("hits", [False, True])
def test_bust_it_has_the_edge_of_drawing_card_by_card(hits):
    pays = {3: 1, 4: 2, 5: 9, 6: 50, 7: 100}

    @cache
    def won(hand, cards):
        if hand.best > 21:
            return pays.get(cards, 250)
        if hand.best >= 17 + (hits and hand.is_soft):
            return -1
        return sum(CHANCE[card] * won(hand.plus(card), cards + 1) for card in POINTS)

    found = side_edge("bust_it", decks="infinite", dealer_hits_soft_17=hits)
    assert found == pytest.approx(-100 * won(total_of(), 0), abs=1e-5)


def test_a_bet_on_the_dealers_suits_and_faces_counts_them():
    own = bet("dealer", ({"ranks": "K", "cards": 2, "one_colour": True, "suited": False}, 30))
    hands = [h for h in product(DECK, DECK) if "K" in h[0] + h[1] and count(h).total >= 17]
    hits = sum({a[1], b[1]} in ({"H", "D"}, {"S", "C"}) for a, b in hands) / (52 * 51)
    assert side_edge("own", own, decks=1) == pytest.approx(100 * (1 - 31 * hits))


def test_a_bet_that_is_only_named_has_no_figure_and_a_reason():
    table = rules(decks=8, side_bets={"lucky": None, "any_pair": "standard"})
    assert list(odds_of(table).side_bets) == ["any_pair"]
    assert "no lines or pays" in not_modelled(table)["lucky"]


def test_no_surrender_against_an_ace_changes_that_column_alone():
    free, barred = rules(surrender="late"), rules(surrender="late", surrender_against_ace=False)
    assert [best_move(barred, ["T", "6"], up) for up in "TA"] == ["surrender", "hit"]
    assert column_of(game_of(barred), 1).value == column_of(game_of(rules()), 1).value
    assert column_of(game_of(barred), 10).value == column_of(game_of(free), 10).value


def test_the_chart_draws_to_a_charlie_and_risks_the_houses_stake_more_freely():
    charlie = rules(decks=8, charlie=5)
    assert best_move(charlie, ["T", "4"], "5") == "stand"
    assert best_move(charlie, ["2", "3", "4", "5"], "5") == "hit"
    assert best_move(charlie, ["A", "2", "3", "5"], "T") == "hit"
    assert best_move(charlie, ["A", "2", "2", "3", "3"], "T") == "stand"
    assert best_move(FREE_BET, ["5", "4"], "T") == "double"
    assert best_move(FREE_BET, ["4", "4"], "T") == "split"
    assert best_move(FREE_BET, ["9", "8"], "7", hands=2, number=1) == "stand"
    assert best_move(FREE_BET, ["9", "8"], "7", hands=2, number=2) == "hit"


def expected(rounds, **table):
    plan = TablePlan(name="T", errors=NO_ERRORS, payouts="assumed", **table)
    wagers = Wagers()
    for played, _ in judged_rounds(plan, rounds, seed=1):
        wagers.add(played.sheet.bets, common=played.sheet.common)
    return expectation_of(wagers, odds_of(played.setup.rules))


def test_boxes_of_a_common_hand_win_and_lose_as_one():
    one, many = (expected(20, rules="common-hand", boxes=n, habits=BY_THE_BOOK) for n in (1, 40))
    assert many.variance == pytest.approx(40**2 * one.variance)
    assert many.is_within_chance


def test_the_theory_is_of_first_stakes_whoever_doubles_or_cashes_out():
    habits = Habits(bet_behind=0, side_bet=0, vary_stake=0, sit_out=0, cash_out=0.1)
    found = expected(200, rules="free-bet", habits=habits)
    assert found.mean == pytest.approx(200 * 3 * 1000 * odds_of(FREE_BET).house_edge)
    assert found.not_modelled("EUR") == []


def test_free_bets_have_no_theory_and_do_not_make_a_fair_table_look_unfair():
    found = expected(300, rules="free-bet", habits=Habits(free_bet=0.8, side_bet=0))
    assert found.is_within_chance
    assert found.band[0] < found.win < found.band[1] < found.theoretical_win
    (why,) = found.not_modelled("EUR")
    assert f"{unit_of('EUR').write(found.free_bets)} EUR" in why


def departed(events, table):
    typed = msgspec.convert(events, list[SentEvent])
    rounds = groupby((e for e in typed if isinstance(e, RoundEvent)), attrgetter("round"))
    return [found for _, played in rounds for found in departures(table, list(played))]


@pytest.mark.parametrize("preset", ["free-bet", "common-hand"])
def test_neither_the_chart_nor_a_timeout_nor_a_cash_out_is_a_departure(preset):
    habits = Habits(insure=0, time_out=0.2, cash_out=0.1, free_bet=0.1)
    events = list(simulate(1, 150, 1, rules=preset, habits=habits, errors=NO_ERRORS, shared=0.2))
    assert departed(events, spell_out(preset, "EUR")) == []
    chosen = [{name: v for name, v in event.items() if name != "cause"} for event in events]
    marked = departed(chosen, spell_out(preset, "EUR"))
    assert {found.played for found in marked} == {"hit", "stand"}
