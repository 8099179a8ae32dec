"""The rules and bets of an online table, each with its right value written out."""

import pytest
from msgspec import structs

from pitbook.recording.audit_report import AuditSummary
from pitbook.views.replay import replay
from pitbook.views.rounds import describe_reckoning
from pitbook_domain.book_events import Adjust, Replace
from pitbook_domain.events import CardDealt
from pitbook_domain.money import Unit
from pitbook_domain.shoe import Shoe
from tests.domain.builder import bet, table


def charlie(dealer="TD KC"):
    return table(charlie=5).bet().deal("2S 2H", dealer=dealer).card("2C 3D 4S")


def free_bet(cards, dealer):
    return table(preset="free-bet").bet().deal(cards, dealer=dealer)


def reasons(round_, lang="en"):
    return [line["why"] for bet in round_.shown(lang)["bets"] for line in bet["lines"]]


def texts(round_, lang="en", **options):
    return [step["text"] for step in replay(round_.reckoning, lang, **options).steps]


@pytest.mark.parametrize(
    ("dealer", "status", "owed"),
    [
        ("TD KC", "settled", "20.00"),
        ("6D 5C", "settled", "20.00"),
        ("6D ??", "settled", "20.00"),
        ("TD AC", "settled", "0.00"),
        ("TD ??", "held", None),
    ],
)
def test_a_charlie_wins_unless_the_dealer_has_a_blackjack(dealer, status, owed):
    round_ = charlie(dealer).end()
    assert (round_.status, round_.owed) == (status, [owed])


def test_a_charlie_takes_no_more_cards_and_makes_no_more_moves():
    round_ = charlie().hit().card("KS").double().surrender().end()
    assert round_.findings == ["card_to_closed_hand", "illegal_double", "illegal_surrender"]
    assert round_.lines == ["20.00", "10.00"]


def test_a_hand_that_busts_on_its_fifth_card_is_no_charlie():
    assert table(charlie=5).bet().deal("2S 2H", dealer="TD 7C").card("5C 5D KS").end().owed == [
        "0.00"
    ]


@pytest.mark.parametrize(
    ("cards", "draws", "owed"),
    [("TS 9H", "6S", "10.00"), ("TS 9H", "7S", "20.00"), ("AS KH", "6S", "25.00")],
)
def test_a_dealers_22_ties_with_a_live_hand(cards, draws, owed):
    assert free_bet(cards, "6D TC").draw(draws).end().owed == [owed]


@pytest.mark.parametrize(("card", "owed"), [("9C", "30.00"), ("7C", "10.00"), ("2C", "0.00")])
def test_a_free_double_is_owed_its_winnings_alone(card, owed):
    round_ = free_bet("6S 5H", "TD 8C").double().card(card).end()
    assert (round_.each("staked"), round_.owed, round_.findings) == (["10.00"], [owed], [])
    assert [line.get("free") for line in round_.each("lines")[0]] == [None, "10.00"]


@pytest.mark.parametrize("cards", ["AS 8H", "6S 6H", "5S 3H"])
def test_any_other_double_is_paid_for(cards):
    assert free_bet(cards, "TD 8C").double().card("2C").end().each("staked") == ["20.00"]


def test_after_a_free_split_the_own_stake_stays_on_the_first_hand():
    round_ = free_bet("8S 8H", "TD 8C").split().card("9C").card("3D", hand=2)
    round_.double(hand=2).card("KD", hand=2).end()
    assert (round_.each("staked"), round_.lines) == (["10.00"], ["0.00", "20.00"])
    assert reasons(round_)[1] == (
        "21 beats 18 and pays 1:1. The stake was free, so only its winnings are owed."
    )
    assert free_bet("KS QH", "TD 8C").split().each("staked") == ["20.00"]


@pytest.mark.parametrize(
    ("cards", "owed"),
    [("AS KH", "15.00"), ("TS 9H", "10.00"), ("TS 8H", "0.00"), ("TS 7H", "0.00")],
)
def test_a_free_stake_is_not_staked(cards, owed):
    round_ = bet(funding="free").deal(cards, dealer="TD 8C").end()
    assert (round_.each("staked"), round_.owed) == (["0.00"], [owed])
    assert round_.each("funding") == ["free"]


def test_a_free_stake_gets_nothing_back_from_a_surrender_or_a_void():
    assert bet(funding="free").deal("TS 6H", dealer="TD 8C").surrender().end().owed == ["0.00"]
    assert bet(funding="free").void().owed == ["0.00"]


@pytest.mark.parametrize(("up", "findings"), [("AD", ["illegal_surrender"]), ("TD", [])])
def test_surrender_against_an_ace(up, findings):
    round_ = table(surrender_against_ace=False).bet().deal("TS 6H", dealer=f"{up} 8C")
    assert (round_.surrender().end().findings, round_.owed) == (findings, ["5.00"])


def test_no_card_is_impossible_in_an_infinite_deck():
    shoe = Shoe()
    assert {shoe.take("AS", "infinite") for _ in range(100)} == {None}


def test_the_dealer_finishes_only_for_a_bet_that_rides_on_the_hand():
    def busted(kind):
        round_ = table(preset="common-hand").bet().bet("5", kind=kind)
        return round_.deal("TS 6H", dealer="TD 2C").card("KD")

    assert busted("any_pair").end().findings == []
    assert busted("bust_it").end().findings == ["dealer_stood_early"]
    assert busted("bust_it").draw("2D KH").end().lines == ["0.00", "15.00"]
    assert busted("bust_it").draw("5D KH").end().lines == ["0.00", "0.00"]


@pytest.mark.parametrize(
    ("cards", "dealer", "owed"),
    [("QH QH", "AD KC", "1001.00"), ("QH QH", "AD 9C", "126.00"), ("QH QS", "AD ??", "5.00")],
)
def test_lucky_ladies_looks_at_the_dealers_blackjack(cards, dealer, owed):
    round_ = table(side_bets={"lucky_ladies": "standard"}).bet("1", kind="lucky_ladies")
    assert round_.deal(cards, dealer=dealer).end().owed == [owed]


def test_and_is_held_where_that_is_not_known():
    round_ = table(side_bets={"lucky_ladies": "standard"}).bet("1", kind="lucky_ladies")
    assert round_.deal("QH QH", dealer="AD ??").end().findings == ["incomplete"]


def test_a_cash_out_is_owed_unaudited_and_leaves_the_side_bets_standing():
    round_ = bet("100").bet("5", kind="perfect_pairs").deal("5D 5D", dealer="3C 9C")
    round_.cash_out("151").end()
    assert (round_.lines, round_.findings) == (["151.00", "130.00"], [])
    assert [line.get("audited") for line in round_.each("lines")[0]] == [False, None]
    assert texts(round_)[-2] == "Box 1 cashes out for 151.00 and leaves the hand."
    assert not any(step["inferred"] for step in replay(round_.reckoning).steps)


def test_a_hand_stays_live_for_a_bettor_who_has_not_cashed_out():
    round_ = bet(player="a").bet(player="b").deal("6D 5C", dealer="TC 6C").cash_out("12")
    assert round_.double().card("9C").draw("2C").end().owed == ["12.00", "40.00"]
    assert round_.each("staked") == ["10.00", "20.00"]


def test_a_cash_out_of_a_hand_that_is_decided_is_ignored():
    round_ = bet().deal("TD 6C", dealer="TC 7C").card("KD").cash_out("9").end()
    assert (round_.owed, round_.findings) == (["0.00"], ["stray_event"])


def test_money_that_could_not_be_judged_is_never_said_to_be_right():
    round_ = table("reported", side_bets={"x": None}).bet("1", kind="x").deal("2S 9H", dealer="TD")
    assert round_.end().pay("5000", kind="x").shown()["summary"] == (
        "Not all of this could be checked: the cards cannot judge 5000.00 that the table gave on "
        "stakes of 1.00. No fault was found in the rest."
    )
    audit = AuditSummary()
    audit.add(round_.reckoning)
    assert "5000.00 given that could not be checked" in str(list(audit.lines())[-1])


def test_the_replay_says_that_the_system_moved():
    round_ = bet().deal("TD 2C", dealer="TC 7C").hit(cause="disconnect").card("5C")
    told = texts(round_.stand(cause="timeout"))
    assert told[-3] == "Box 1 is disconnected, so the system takes a card for it."
    assert told[-1] == "Box 1 runs out of time, so the system stands for it."


def test_play_on_a_box_with_no_stake_is_no_fault_at_a_shared_table():
    round_ = table(shared=True, max_bet="5").bet(box=2).deal("8S 9H", "TS TH", dealer="9D 9C")
    round_.split().double(amount="3").card("KD KD KD").insure("5").cash_out("1").end()
    assert (round_.owed, round_.findings) == (["20.00"], ["bet_outside_limits"])
    assert [(hand["box"], hand["outcome"]) for hand in round_.shown()["hands"]] == [
        (1, None),
        (1, None),
        (2, "win"),
    ]


def test_at_a_shared_table_a_bet_behind_need_not_follow():
    round_ = table(shared=True).bet(player="behind").deal("6S 5H", dealer="9D 9C")
    assert round_.double(players=[]).card("KD").end().owed == ["20.00"]


def common_hand(players):
    round_ = table(preset="common-hand")
    boxes = list(range(1, players + 1))
    for box in boxes:
        round_.bet(box=box, player=f"p-{box}")
    round_.card("TS 5H", boxes=boxes).draw("TD").draw("8C", face_down=True)
    return round_.card("5C", boxes=boxes[1::2]).end()


def test_a_common_card_goes_to_each_of_its_boxes_and_leaves_the_shoe_once():
    round_, shoe = common_hand(4), Shoe()
    assert (round_.owed, round_.findings) == (["0.00", "20.00"] * 2, [])
    assert round_.reckoning.verdict.drawn == ["TS", "5H", "5C"]
    assert not any(shoe.deal(e, 1) for e in round_.dossier.events if type(e) is CardDealt)


def test_one_player_of_a_common_hand_is_shown_alone():
    round_ = common_hand(300)
    shown = describe_reckoning(round_.reckoning, player="p-200")
    assert [hand["cards"] for hand in shown["hands"]] == [["TS", "5H", "5C"]]
    assert shown["summary"] == (
        "p-200 is owed 20.00 in all, on stakes of 10.00. Payment is assumed, not checked."
    )
    assert texts(round_, player="p-200", start=1, limit=2) == [
        "Box 200 is dealt 10♠.",
        "Box 200 is dealt 5♥.",
    ]
    assert replay(round_.reckoning, player="p-199").total == 6
    whole = replay(round_.reckoning, start=300).steps
    assert whole[0]["text"] == "300 boxes are dealt the same card, 10♠."
    assert len(whole[-1]["table"]["hands"]) == len(whole[-1]["table"]["bets"]) == 7


def two_currencies(payouts="reported", **rules):
    round_ = table(payouts, **rules).bet(player="a").bet("1001", player="b", currency="JPY")
    return round_.deal("AS KH", dealer="9D 9C").end()


def test_the_chip_and_limits_bind_only_the_tables_currency():
    round_ = two_currencies("assumed", chip="10", max_bet="10")
    assert (round_.owed, round_.findings) == (["20.00", "2502"], [])
    assert round_.shown()["summary"].replace("\u00a0", " ") == (
        "The bets are owed 20.00 EUR and 2502 JPY in all, on stakes of 10.00 EUR and 1001 JPY. "
        "Payment is assumed, not checked."
    )


def test_an_amount_that_names_no_currency_is_in_its_bettors():
    round_ = two_currencies().pay("25").pay("2500", player="b")
    assert (
        round_.shown()["summary"] == "Box 1 (b) was paid 2500\u00a0JPY and is owed 2502\u00a0JPY."
    )
    assert texts(round_)[-1] == "Box 1 (b) is paid 2500\u00a0JPY."
    round_.amend(Adjust(1, "3.00", "b")).cashier_pays("5", player="b")
    assert (round_.each("due"), round_.findings) == (["0.00", "0"], [])


def test_a_currency_finer_than_the_tables_keeps_its_decimals():
    round_ = table("reported").bet("0.0001", currency="BTC").bet("0.0001")
    round_.deal("6S 5H", dealer="AD 9C").insure("0.00005").double(amount="0.00000003").card("KD")
    assert round_.end().pay("0.00040006").each("staked") == ["0.00025003"]
    assert round_.findings == []


def test_an_amount_too_fine_for_its_bettor_is_never_rounded():
    paid = two_currencies().pay("25").pay("2502.50", player="b")
    assert (paid.each("paid"), paid.findings) == (["25.00", "0"], ["stray_event", "mispaid"])
    left = bet("100", currency="JPY").deal("6S 5H", dealer="AD 9C").cash_out("99.50").end()
    assert (left.status, left.findings) == ("held", ["incomplete"])


def test_a_second_currency_is_never_added_to_a_bet():
    round_ = bet(currency="CNY").bet(currency="EUR").deal("TS TH", dealer="9D 9C").end()
    assert (round_.each("staked"), round_.findings) == (["10.00"], ["stray_event"])


def test_a_corrected_currency_is_reversed_in_the_old_and_posted_in_the_new():
    round_ = bet(currency="CNY").deal("TS TH", dealer="9D 9C").end()
    stake = round_.dossier.events[0]
    round_.amend(Replace(stake.id, structs.replace(stake, currency="USD")))
    eur, cny, usd = (Unit(code, 2) for code in ("EUR", "CNY", "USD"))
    assert round_.reckoning.owed_before(7) == {eur: 0, cny: 2000}
    assert round_.reckoning.owed_before(8) == {eur: 0, cny: 0, usd: 2000}
