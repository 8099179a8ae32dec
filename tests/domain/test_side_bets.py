from itertools import combinations, product

import msgspec
import pytest

from pitbook_domain.cards import SUITS
from pitbook_domain.round.side_bets import side_bet_line
from pitbook_domain.rules import STANDARD_PAY_TABLES, HouseRules, spell_out
from pitbook_domain.side_bets import SIDE_BETS
from pitbook_domain.simulation.hands import Box
from pitbook_domain.simulation.pay import SIDE_BETS_DEALT, PayCard


def rules_with(kind, pay_table):
    return spell_out(msgspec.convert({"side_bets": {kind: pay_table}}, HouseRules), "EUR")


def simulated(kind, rules, cards):
    box = Box(1, {"p": 100}, {kind: 100}, first_cards=cards[:2])
    return PayCard(rules).side_bet(kind, box, cards[2])


@pytest.mark.parametrize(
    ("pay_table", "cards", "back"),
    [
        ({"perfect": 25, "mixed": 6}, ("8H", "8D"), 700),
        ({"mixed": 6}, ("8H", "8H"), 700),
        ({"perfect": 25, "coloured": 12}, ("8H", "8S"), 0),
    ],
)
def test_a_pair_whose_line_is_left_out_is_paid_as_the_next(pay_table, cards, back):
    rules = rules_with("perfect_pairs", pay_table)
    assert simulated("perfect_pairs", rules, (*cards, "2C")) == back
    assert side_bet_line("perfect_pairs", 100, cards, rules).owed == back


@pytest.mark.parametrize("kind", SIDE_BETS_DEALT)
def test_the_judge_and_the_simulator_agree_whichever_lines_a_table_lists(kind):
    usual, size = STANDARD_PAY_TABLES[kind], 3 if SIDE_BETS[kind].uses_up_card else 2
    hands = [
        tuple(map(str.__add__, ranks, suits))
        for ranks in ("888", "882", "A23", "QKA", "KA2", "259")
        for suits in product(SUITS, repeat=3)
    ]
    for number in range(1, len(usual) + 1):
        for listed in combinations(usual, number):
            rules = rules_with(kind, {line: usual[line] for line in listed})
            for cards in hands:
                judged = side_bet_line(kind, 100, cards[:size], rules).owed
                assert judged == simulated(kind, rules, cards), (listed, cards)


def test_presets_keep_their_two_side_bets():
    assert spell_out("classic", "EUR").side_bets == {
        "perfect_pairs": {"perfect": 25, "coloured": 12, "mixed": 6},
        "21+3": {
            "suited_trips": 100,
            "straight_flush": 40,
            "trips": 30,
            "straight": 10,
            "flush": 5,
        },
    }
