"""How a table lists its side bets and newer rules, and what the log then stores."""

import json
from decimal import Decimal

import msgspec
import pytest

from pitbook.views.wording import Wording
from pitbook_domain.admission.body import read_body
from pitbook_domain.admission.values import normalise
from pitbook_domain.canonical import encode_sorted
from pitbook_domain.errors import FieldError
from pitbook_domain.round.side_bets import side_bet_line
from pitbook_domain.rules import HouseRules, Rules, spell_out

ROYAL = {
    "cards": "first_two",
    "lines": [
        {"name": "royal", "when": {"ranks": "KQ", "suited": True}, "pays": 25},
        {"name": "suited", "when": {"suited": True}, "pays": "5:2"},
    ],
}


def listing(kind, listed):
    return spell_out(msgspec.convert({"side_bets": {kind: listed}}, HouseRules), "EUR")


def own(when, cards="first_two", pays=1, **more):
    return {"cards": cards, "lines": [{"name": "a", "when": when, "pays": pays, **more}]}


def admitted(rules):
    opening = {"id": "1", "type": "table_opened", "table": "T", "at": "2026-03-14T12:00:00Z"}
    rows, faults = read_body(json.dumps(opening | {"currency": "EUR", "rules": rules}).encode())
    if faults:
        raise FieldError(faults[0].message, faults[0].field)
    normalise(rows[0][1], "EUR")
    return rows[0][1].rules


def test_rules_without_a_newer_one_are_stored_as_they_always_were():
    stored = (
        b'{"blackjack_pays":"3:2","chip":"0.01","dealer_blackjack_takes":"all",'
        b'"dealer_hits_soft_17":false,"decks":6,"double_after_split":true,"double_on":"any",'
        b'"hole_card":"no_peek","insurance":true,"max_bet":null,"max_hands":4,"min_bet":null,'
        b'"resplit_aces":false,"rounding":"down","side_bets":{"bust_it":null},'
        b'"split_aces_one_card":true,"split_by":"value","surrender":"early"}'
    )
    assert encode_sorted(listing("bust_it", None)) == stored
    chosen = {"side_bets": {"bust_it": None}, "charlie": None, "surrender_against_ace": True}
    assert encode_sorted(admitted(chosen)) == stored


@pytest.mark.parametrize(
    "chosen",
    [
        "live",
        "common-hand",
        "free-bet",
        {"preset": "common-hand", "charlie": None, "decks": "infinite"},
        {"side_bets": {"royal": ROYAL, "many": own({"total": [19, "20-21"]}, pays=1.25)}},
    ],
)
def test_stored_rules_spell_out_as_themselves(chosen):
    stored = admitted(chosen)
    rules = spell_out(stored, "EUR")
    assert encode_sorted(rules) == encode_sorted(stored)
    assert msgspec.json.decode(encode_sorted(rules), type=Rules) == rules


def test_a_bet_on_the_dealers_hand_makes_the_dealer_finish():
    assert spell_out("common-hand", "EUR").dealer_finishes
    assert listing("x", own({"bust": True}, "dealer")).dealer_finishes
    assert not spell_out("live", "EUR").dealer_finishes


@pytest.mark.parametrize(
    ("kind", "cards", "pays"),
    [
        ("any_pair", "8H 8H", 25),
        ("any_pair", "8H 8S", 8),
        ("any_pair", "KH QH", None),
        ("hot_3", "7H 7H 7H", 100),
        ("hot_3", "5S 6S TS", 20),
        ("hot_3", "AS KD TS", 4),
        ("hot_3", "AS 4D 5S", 2),
        ("hot_3", "9S 5D 5S", 1),
        ("hot_3", "TS TD 2S", None),
        ("lucky_lucky", "7H 7H 7H", 200),
        ("lucky_lucky", "8H 6H 7H", 100),
        ("lucky_lucky", "7H 7S 7H", 50),
        ("lucky_lucky", "6H 8S 7H", 30),
        ("lucky_lucky", "9H 5H 7H", 15),
        ("lucky_ladies", "QH QH", 125),
        ("lucky_ladies", "QS QS", 19),
        ("lucky_ladies", "AS 9S", 9),
        ("lucky_ladies", "QS QH", 4),
        ("bust_it", "T 6 6", 1),
        ("bust_it", "2 2 2 2 2 2 T", 100),
        ("bust_it", "2 2 2 2 2 2 A A T", 250),
        ("bust_it", "T 6 5", None),
    ],
)
def test_a_standard_bet_pays_its_best_line(kind, cards, pays):
    line = side_bet_line(kind, 100, tuple(cards.split()), listing(kind, "standard"))
    assert line.owed == (0 if pays is None else 100 + 100 * pays)
    assert Wording("fr", "EUR").line(line) != Wording("en", "EUR").line(line)


@pytest.mark.parametrize("pays", ["5:2", "10:4", "2.5", Decimal("2.50"), 2.5])
def test_a_pay_is_a_ratio_or_a_decimal(pays):
    rules = listing("any_pair", {"pair": pays})
    line = side_bet_line("any_pair", 101, ("8H", "8S"), rules)
    assert (rules.side_bets["any_pair"], line.owed) == ({"pair": "5:2"}, 353)
    assert Wording("en", "EUR").line(line) == "The cards make a pair, which pays 5:2."


@pytest.mark.parametrize(
    ("definition", "cards", "owed"),
    [
        (ROYAL, "QH KH", 2600),
        (ROYAL, "2H KH", 350),
        (ROYAL, "QS KH", 0),
        (ROYAL, "Q KH", None),
        (own({"ranks": "a"}), "5H AS", 200),
        (own({"total": "14+"}), "5H 8S", 0),
        (own({"pair": True, "trips": False}, "with_up_card"), "5H 8S 5D", 200),
        (own({"pair": True, "trips": False}, "with_up_card"), "5H 5S 5D", 0),
        (own({"straight": True, "one_colour": True}), "AH KD", 200),
        (own({"total": 22, "cards": "3-4"}, "dealer"), "T 6 6", 200),
        (own({"suited": True}, "dealer"), " ".join(["A"] * 17), None),
    ],
)
def test_a_casinos_own_bet_is_judged_by_its_conditions(definition, cards, owed):
    assert side_bet_line("x", 100, tuple(cards.split()), listing("x", definition)).owed == owed


@pytest.mark.parametrize(
    ("listed", "place", "cause"),
    [
        ("standard", "", "Define the cards and lines"),
        ({"cards": "first_two"}, ".x.lines", "missing"),
        (ROYAL | {"cards": "all"}, ".x.cards", "use first_two, with_up_card, dealer"),
        (ROYAL | {"code": "import os"}, ".x.code", "not known here"),
        (ROYAL | {"lines": []}, ".x.lines", "1 to 32"),
        (ROYAL | {"lines": ROYAL["lines"] * 17}, ".x.lines", "1 to 32"),
        (ROYAL | {"lines": ROYAL["lines"] * 2}, ".x.lines[2].name", "earlier line"),
        (ROYAL | {"lines": [3]}, ".x.lines[0]", "Give an object"),
        (own({"pair": True}, name=["a"]), ".x.lines[0].name", "Give a name"),
        (own("total > 20"), ".x.lines[0].when", "Give an object"),
        (own({}), ".x.lines[0].when", "at least one"),
        (own({"flush": True}), ".x.lines[0].when.flush", "not known here"),
        (own({"suited": "yes"}), ".x.lines[0].when.suited", "true or false"),
        (own({"ranks": "KX"}), ".x.lines[0].when.ranks", "Give ranks"),
        (own({"ranks": "KQJ"}), ".x.lines[0].when.ranks", "2 cards"),
        (own({"bust": True}), ".x.lines[0].when.bust", "2 cards"),
        (own({"total": 22}), ".x.lines[0].when.total", "2 cards"),
        (own({"total": "21-19"}), ".x.lines[0].when.total", "a range"),
        (own({"total": True}), ".x.lines[0].when.total", "a range"),
        *(
            (own({"pair": True}, pays=pays), ".x.lines[0].pays", "is no pay")
            for pays in (0, -1, "5:0", "2**9", 100_001, 0.00001, True, None, 1e300)
        ),
    ],
)
def test_a_bad_definition_is_refused_with_its_place_and_cause(listed, place, cause):
    with pytest.raises(FieldError, match=cause) as refusal:
        admitted({"side_bets": {"x": listed}})
    assert refusal.value.field == "rules.side_bets" + place
