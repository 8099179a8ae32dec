import msgspec
import pytest

from pitbook_domain.odds.analysis import analyse
from pitbook_domain.odds.dealer import Dealer
from pitbook_domain.odds.departures import departures
from pitbook_domain.odds.edge import odds_of
from pitbook_domain.odds.game import NO_CARDS, POINTS, game_of, total_of, with_card
from pitbook_domain.odds.side_bets import side_odds
from pitbook_domain.odds.spread import CHANCE
from pitbook_domain.odds.strategy import best_move, column_of
from pitbook_domain.rules import STANDARD_PAY_TABLES, HouseRules, spell_out
from tests.domain.builder import table

PUBLISHED = {"hole_card": "peek", "surrender": "none"}
CUT_CARD = 0.02


def rules(**changes):
    return spell_out(msgspec.convert(PUBLISHED | changes, HouseRules), "EUR")


def edge(**changes):
    return 100 * odds_of(rules(**changes)).house_edge


@pytest.mark.parametrize(
    ("changes", "published"),
    [
        ({}, 0.426 - CUT_CARD),
        ({"dealer_hits_soft_17": True}, 0.639 - CUT_CARD),
        ({"decks": 8}, 0.447 - CUT_CARD),
        ({"decks": 8, "dealer_hits_soft_17": True}, 0.661 - CUT_CARD),
        ({"surrender": "late"}, 0.334),
        ({"blackjack_pays": "6:5"}, 0.426 - CUT_CARD + 1.36),
        ({"hole_card": "none"}, 0.426 - CUT_CARD + 0.11),
    ],
)
def test_the_edge_is_the_published_one(changes, published):
    assert edge(**changes) == pytest.approx(published, abs=0.01)


def test_a_peek_matters_only_through_what_a_blackjack_takes():
    assert edge(hole_card="no_peek") == edge(hole_card="none")
    assert edge(hole_card="none", dealer_blackjack_takes="original") == edge()


@pytest.mark.parametrize(
    ("up", "better", "worse"),
    [
        (10, {"surrender": "early"}, {"surrender": "late"}),
        (6, {"double_on": "9-11"}, {"double_on": "10-11"}),
        (7, {"max_hands": 8}, {"max_hands": 3}),
        (7, {"max_hands": 2}, {"max_hands": 1}),
        (7, {"resplit_aces": True}, {}),
        (7, {"split_aces_one_card": False}, {}),
        (7, {}, {"double_after_split": False}),
    ],
)
def test_a_freer_rule_is_worth_something_to_the_player(up, better, worse):
    assert (
        column_of(game_of(rules(**better)), up).value > column_of(game_of(rules(**worse)), up).value
    )


def test_the_dealers_chances_are_those_of_dealing_out_every_order_of_cards():
    game, out = game_of(rules(decks=1, dealer_hits_soft_17=True)), with_card(NO_CARDS, 2, 3)
    expected = [0.0] * 7

    def deal(cards, shoe, chance):
        hand = total_of(*cards)
        if not game.dealer_draws(hand):
            ending = 6 if sorted(cards) == [1, 10] else min(hand.best, 22) - 17
            expected[ending] += chance
            return
        for card in POINTS:
            if shoe[card - 1]:
                deal([*cards, card], with_card(shoe, card, -1), chance * shoe[card - 1] / sum(shoe))

    deal([1], with_card(with_card(game.shoe, 1, -1), 2, -3), 1.0)
    assert Dealer(game, 1).chances(out) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("up", [1, 6, 10])
def test_the_quick_chart_is_the_one_that_the_edge_assumes(up):
    def moves(column):
        return {hand: next(iter(row)) for hand, row in (column.totals | column.pairs).items()}

    game = game_of(rules(surrender="late"))
    assert moves(column_of(game, up)) == moves(analyse(game, up))


def test_tracking_every_card_hardly_moves_the_edge_even_of_one_deck():
    game = game_of(rules(decks=1))
    exact = -sum(CHANCE[up] * analyse(game, up).value for up in POINTS)
    assert edge(decks=1) == pytest.approx(100 * exact, abs=0.001)


def test_a_round_spreads_by_about_one_stake_and_a_seventh():
    odds = odds_of(rules())
    assert odds.deviation == pytest.approx(1.15, abs=0.01)
    assert odds.covariance == pytest.approx(0.49, abs=0.02)


def test_the_side_bets_edges_are_the_published_ones():
    pairs = side_odds("perfect_pairs", STANDARD_PAY_TABLES["perfect_pairs"], decks=8)
    three = side_odds("21+3", dict.fromkeys(STANDARD_PAY_TABLES["21+3"], 9), decks=6)
    assert [round(100 * odds.house_edge, 4) for odds in (pairs, three)] == [4.0964, 3.2386]


def test_a_side_bet_without_a_pay_table_has_no_edge():
    assert odds_of(rules(side_bets={"lucky": None})).side_bets == {}


@pytest.mark.parametrize(
    ("hand", "chart"),
    [
        ("T 2", "hhssshhhhh"),
        ("T 6", "ssssshhrrr"),
        ("T 5", "ssssshhhrh"),
        ("6 5", "dddddddddh"),
        ("5 4", "hddddhhhhh"),
        ("A 7", "sddddsshhh"),
        ("A 2 5", "ssssssshhh"),
        ("A 2", "hhhddhhhhh"),
        ("9 9", "pppppsppss"),
        ("4 4", "hhhpphhhhh"),
        ("8 8", "pppppppppp"),
        ("K Q", "ssssssssss"),
        ("7 7 7", "ssssssssss"),
    ],
)
def test_basic_strategy_is_the_well_known_chart(hand, chart):
    letters = {"hit": "h", "stand": "s", "double": "d", "split": "p", "surrender": "r"}
    game = rules(surrender="late")
    assert "".join(letters[best_move(game, hand.split(), up)] for up in "23456789TA") == chart


def test_basic_strategy_keeps_to_the_moves_that_are_open():
    assert best_move(rules(), ["8", "8"], "7", hands=4) == "hit"
    assert best_move(rules(), ["A", "A"], "7", hands=2) == "stand"
    assert best_move(rules(resplit_aces=True), ["A", "A"], "7", hands=2) == "split"
    assert best_move(rules(surrender="late"), ["8", "7"], "T", hands=2) == "hit"
    assert best_move(rules(hole_card="none"), ["6", "5"], "T") == "hit"


def bet(**changes):
    return table(**PUBLISHED | changes).bet()


def departed(played):
    found = departures(played.dossier.setup.rules, played.dossier.events)
    return [(d.event, d.hand, d.played, d.advised) for d in found]


def test_a_card_to_a_hard_eighteen_is_marked_once_whether_asked_for_or_not():
    unasked = bet().deal("TS 8H", dealer="7C TD").card("9S").end()
    asked = bet().deal("TS 8H", dealer="7C TD").hit().card("9S").end()
    assert departed(unasked) == departed(asked) == [("e-6", 1, "hit", "stand")]


def test_a_stand_that_the_feed_left_out_is_marked_where_the_dealer_plays():
    played = bet().deal("TS 2H", dealer="7C TD").reveal("TD").end()
    assert departed(played) == [("e-6", 1, "stand", "hit")]


def test_play_by_the_chart_is_not_marked():
    played = bet().deal("8S 8H", dealer="7C TD").split().card("3S").double().card("2D").stand()
    assert departed(played.card("5C 5D", hand=2).stand(hand=2).reveal("TD").end()) == []


def test_nobody_had_a_choice_when_the_dealer_peeked_at_a_blackjack():
    assert departed(bet().deal("TS 2H", dealer="TC AD").reveal("AD").end()) == []


def test_insurance_is_marked_and_so_is_even_money_unless_a_blackjack_pays_less():
    insured = bet().deal("TS 9H", dealer="AC 7D").insure("5")
    assert departed(insured) == [("e-6", 1, "insurance", "decline")]
    assert len(departed(bet().deal("TS AH", dealer="AC 7D").even_money())) == 1
    assert departed(bet(blackjack_pays="6:5").deal("TS AH", dealer="AC 7D").even_money()) == []


def test_cards_that_are_not_known_give_no_mark():
    assert departed(bet().deal("?? ??", dealer="7C ??").hit().card("9S").stand()) == []
