"""The base game, house rules, side bets and shared boxes: rounds with no fault in them."""

import pytest

from tests.domain.builder import bet, table


def owes(round_, *owed):
    assert (round_.end().status, round_.findings) == ("settled", [])
    return round_.owed == list(owed)


@pytest.mark.parametrize(
    ("cards", "dealer", "draws", "owed", "outcome"),
    [
        ("TS 9H", "TD 8C", "", "20.00", "win"),
        ("TS 8H", "TD 8C", "", "10.00", "push"),
        ("8S 9H", "TD 8C", "", "0.00", "lose"),
        ("TS 2H", "TD 6C", "6S", "20.00", "win"),
        ("8S 4H QC", "TD 6C", "6S", "0.00", "bust"),
        ("AS KH", "7D 7C", "7S", "25.00", "blackjack"),
        ("AS KH", "AD QC", "", "10.00", "push"),
        ("KS TH AC", "TD 9C", "", "20.00", "win"),
        ("7S 7H 7C", "KD AC", "", "0.00", "lose"),
        ("TS 8H", "AD 6C", "", "20.00", "win"),
    ],
)
def test_the_higher_hand_wins(cards, dealer, draws, owed, outcome):
    round_ = bet().deal(cards, dealer=dealer).draw(draws)
    assert owes(round_, owed)
    assert round_.shown()["hands"][0]["outcome"] == outcome


def test_twenty_one_after_a_split_is_paid_even_money():
    round_ = bet().deal("AS AH", dealer="9C TD").split().card("KD").card("5C", hand=2).end()
    assert round_.lines == ["20.00", "0.00"]


def test_split_hands_may_be_dealt_and_played_in_any_order():
    round_ = bet().deal("8S 8H", dealer="9C TD").split().card("3C", hand=2).card("TD").stand()
    assert round_.double(hand=2).card("9S", hand=2).end().lines == ["0.00", "40.00"]


def test_a_double_for_less_stakes_that_amount():
    assert owes(bet().deal("6S 5H", dealer="TD 8C").double(amount="4").card("9C"), "28.00")


def test_a_double_may_be_stood_before_its_card():
    assert owes(bet().deal("6S 5H", dealer="TD 8C").double().stand().card("9C"), "40.00")


def test_the_dealer_hits_soft_17_where_the_house_says_so():
    round_ = table(dealer_hits_soft_17=True).bet().deal("TS 8H", dealer="AD 6C").draw("2C")
    assert owes(round_, "0.00")


def test_aces_are_split_again_and_hit_where_the_house_says_so():
    round_ = table(resplit_aces=True, split_aces_one_card=False).bet().deal("AS AH", dealer="TD 9C")
    round_.split().card("AD").split().card("2C 7D").card("9S", hand=2).card("9H", hand=3)
    assert owes(round_, "60.00")


@pytest.mark.parametrize(("hole", "owed"), [("KC", "15.00"), ("7C", "20.00")])
def test_insurance_pays_two_to_one_on_a_dealer_blackjack(hole, owed):
    assert owes(bet().deal("TS 9H", dealer=f"AD {hole}").insure("5"), owed)


@pytest.mark.parametrize("hole", ["KC", "5C", "??"])
def test_even_money_is_paid_whatever_the_dealer_has(hole):
    assert owes(bet().deal("AS KH", dealer=f"AD {hole}").even_money(), "20.00")


def test_even_money_is_open_at_a_table_without_insurance():
    assert owes(table(insurance=False).bet().deal("AS KH", dealer="AD KC").even_money(), "20.00")


@pytest.mark.parametrize(
    ("rule", "hole", "owed"),
    [("early", "AC", "5.00"), ("late", "AC", "0.00"), ("late", "9C", "5.00")],
)
def test_only_an_early_surrender_saves_half_from_a_blackjack(rule, hole, owed):
    assert owes(table(surrender=rule).bet().deal("TS 6H", dealer=f"TD {hole}").surrender(), owed)


@pytest.mark.parametrize(("takes", "owed"), [("all", "0.00"), ("original", "20.00")])
def test_a_dealer_blackjack_may_return_doubles_and_splits_even_if_bust(takes, owed):
    round_ = table(hole_card="none", dealer_blackjack_takes=takes).bet().deal("8S 8H", dealer="TD")
    round_.split().card("3C").double().card("9C").card("6C KD", hand=2).draw("AC")
    assert owes(round_, owed)


@pytest.mark.parametrize(("rounding", "owed"), [("down", "15.00"), ("up", "15.50")])
def test_winnings_are_rounded_to_the_chip(rounding, owed):
    house = table(blackjack_pays="6:5", chip="0.50", rounding=rounding)
    assert owes(house.bet("7").deal("AS KH", dealer="5D 9C"), owed)


@pytest.mark.parametrize(("rounding", "owed"), [("down", "2.00"), ("up", "3.00")])
def test_a_surrenders_half_is_rounded_to_the_chip(rounding, owed):
    house = table(chip="1", rounding=rounding)
    assert owes(house.bet("5").deal("TS 6H", dealer="TD 9C").surrender(), owed)


def test_a_returned_stake_is_never_rounded():
    assert owes(table(chip="1").bet("7.25").deal("TS 9H", dealer="TD 9C"), "7.25")


def test_the_hole_card_may_be_dealt_first():
    round_ = bet().draw("KC", face_down=True).card("TS").draw("AD").card("9H").insure("5")
    assert owes(round_, "15.00")


def test_a_hole_card_is_not_needed_when_no_stake_depends_on_it():
    assert owes(bet().deal("TS 6H TC", dealer="AD ??"), "0.00")
    assert owes(bet().deal("AS KH", dealer="9D ??"), "25.00")
    assert owes(table(preset="vegas").bet().deal("AS KH", dealer="AD ??"), "25.00")


def test_cards_named_only_when_revealed_are_judged_as_if_known():
    round_ = bet().deal("?? ??", dealer="TD 8C").card("5C").reveal("8C")
    assert owes(round_.reveal("TS", to="player").reveal("4H", to="player"), "20.00")


def test_a_reveal_may_add_a_suit_or_come_twice():
    round_ = bet().deal("TS 9H", dealer="TD 8").reveal("8C").reveal("8C")
    assert owes(round_, "20.00")
    assert round_.shown()["dealer_hand"] == {"cards": ["TD", "8C"], "total": 18}


def test_one_who_does_not_follow_a_split_stays_on_the_hand_that_was_split():
    round_ = bet(player="a").bet("20", player="b").bet("30", player="c")
    round_.deal("9S 9H", dealer="TD 8C").split(players=["c"]).card("TC").card("9C", hand=2)
    assert owes(round_, "30.00", "40.00", "90.00")


def test_the_box_passes_to_the_next_bettor_when_its_holder_withdraws():
    round_ = bet(player="a").bet("20", player="b").withdraw("10").bet("5")
    assert owes(round_.deal("TS 9H", dealer="TD 8C"), "50.00")
    assert round_.each("player") == ["b"]


@pytest.mark.parametrize(
    ("kind", "cards", "up", "owed"),
    [
        ("perfect_pairs", "8S 8S", "TD", "26.00"),
        ("perfect_pairs", "8S 8C", "TD", "13.00"),
        ("perfect_pairs", "8S 8H", "TD", "7.00"),
        ("perfect_pairs", "TS KS", "TD", "0.00"),
        ("perfect_pairs", "8 9", "T", "0.00"),
        ("21+3", "8S 8S", "8S", "101.00"),
        ("21+3", "QS KS", "AS", "41.00"),
        ("21+3", "8S 8H", "8S", "31.00"),
        ("21+3", "AS 2H", "3D", "11.00"),
        ("21+3", "2S 9S", "KS", "6.00"),
        ("21+3", "KS AH", "2D", "0.00"),
        ("21+3", "5S 6H", "7", "11.00"),
    ],
)
def test_a_side_bet_pays_its_best_line(kind, cards, up, owed):
    round_ = bet("1", kind=kind).deal(cards, dealer=up)
    assert owes(round_, owed)
    assert "audited" not in round_.each("lines")[0][0]


def test_a_side_bet_is_judged_on_the_cards_before_a_split():
    round_ = bet().bet("1", kind="perfect_pairs").deal("9S 9S", dealer="TD TC").split()
    assert round_.card("TC").card("TH", hand=2).end().lines == ["0.00", "0.00", "26.00"]


@pytest.mark.parametrize("side_bets", [{"perfect_pairs": None}, {"perfect_pairs": {"perfect": 9}}])
def test_a_side_bet_that_cannot_be_judged_owes_what_was_paid_for_it(side_bets):
    round_ = table("reported", side_bets=side_bets).bet("1", kind="perfect_pairs")
    round_.deal("8 8", dealer="T").end().pay("13", kind="perfect_pairs")
    assert (round_.owed, round_.findings) == (["13.00"], [])
    assert round_.each("lines")[0][0]["audited"] is False


def test_a_round_is_shown_with_a_reason_for_each_line():
    round_ = table("reported").bet(player="p-9").deal("AS KD", dealer="9H TD").pay("22").end()
    shown = round_.shown()
    assert shown["bets"][0]["lines"][0]["why"] == "Blackjack beats 19 and pays 3:2."
    assert shown["summary"] == "Box 1 was paid 22.00 and is owed 25.00."
    assert shown["findings"] == [{"code": "mispaid", "event": "e-6", "message": shown["summary"]}]
    assert round_.shown("fr")["summary"] == "La case 1 a reçu 22,00 alors que son dû est de 25,00."


def test_thousands_may_bet_behind_one_box():
    round_ = table("reported")
    for player in range(5000):
        round_.bet(player=f"p-{player}")
    round_.deal("6S 5H", dealer="TD 8C").double().card("9C").end()
    for player in range(1, 5000):
        round_.pay("40", player=f"p-{player}")
    assert round_.shown()["summary"] == "Box 1 (p-0) was paid 0.00 and is owed 40.00."
