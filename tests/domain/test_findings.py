"""Each fault: the finding that it gives, and how the round is then settled."""

import pytest

from pitbook_domain.round.dossier import Mark
from tests.domain.builder import bet, table

HELD = None


def nineteen(house=None, dealer="TD 8C"):
    return (house or table()).bet().deal("TS 9H", dealer=dealer)


def eleven(dealer="TD 8C", **rules):
    return table(**rules).bet().deal("6S 5H", dealer=dealer)


def pair(cards="9S 9H", **rules):
    return table(**rules).bet().deal(cards, dealer="TD 8C").split()


def tens(round_, hands=2):
    for hand in range(1, hands + 1):
        round_.card("TC", hand=hand)
    return round_


FAULTS = {
    "dealer_drew_on_stand": {
        "on 18": (nineteen().draw("3C"), "20.00"),
        "after busting": (nineteen(dealer="TD 6C").draw("TC 2C"), "20.00"),
    },
    "dealer_stood_early": {
        "on 16": (nineteen(dealer="TD 6C"), HELD),
        "on soft 17": (nineteen(table(preset="vegas"), dealer="AD 6C"), HELD),
    },
    "missed_peek": {
        "a card": (eleven("TD AC", preset="vegas").card("9C"), "0.00"),
        "a double": (eleven("TD AC", preset="vegas").double(), "10.00"),
        "a late surrender": (eleven("TD AC", preset="vegas").surrender(), "0.00"),
    },
    "card_to_closed_hand": {
        "stood": (nineteen().stand().hit().card("5C"), "20.00"),
        "bust": (nineteen().card("5C 2C"), "0.00"),
        "doubled": (eleven().double().card("9C 5C"), "40.00"),
        "split aces": (tens(pair("AS AH")).hit().card("5C"), "40.00"),
        "21 that did not ask": (eleven().card("TC 5C"), "20.00"),
        "in the dealer's turn": (nineteen().reveal("8C").card("5C"), "20.00"),
        "and revealed": (nineteen().stand().card("??").reveal("5C", to="player"), "20.00"),
    },
    "card_changed": {
        "at the reveal": (nineteen().reveal("9C"), HELD),
        "never dealt": (nineteen().reveal("2C", to="player"), HELD),
        "and nothing after it counts": (nineteen().reveal("9C").double().draw("2C"), HELD),
    },
    "illegal_double": {
        "on three cards": (eleven().card("2C").double().card("7C"), "40.00"),
        "on 19": (nineteen(table(double_on="9-11")).double().card("AC"), "40.00"),
        "after a split": (tens(pair(double_after_split=False)).double().card("AC"), "60.00"),
        "for more": (eleven().double(amount="15").card("9C"), "50.00"),
        "when bust": (nineteen().card("5C").double(), "10.00"),
        "in the dealer's turn": (nineteen().reveal("8C").double(), "30.00"),
    },
    "illegal_split": {
        "no pair": (tens(pair("9S TH")), "40.00"),
        "by rank": (tens(pair("KS TH", split_by="rank")), "40.00"),
        "too many hands": (tens(pair(max_hands=2).card("9C").split(), 3), "60.00"),
        "aces again": (tens(pair("AS AH").card("AC").split(), 3), "60.00"),
        "of three cards": (pair("2S 2H 2C"), HELD),
        "when bust": (pair("TS TH TC"), "10.00"),
    },
    "illegal_surrender": {
        "not offered": (eleven(surrender="none").surrender(), "5.00"),
        "after a card": (eleven().card("2C").surrender(), "5.00"),
        "when bust": (nineteen().card("5C").surrender(), "0.00"),
        "in the dealer's turn": (nineteen().reveal("8C").surrender(), "20.00"),
    },
    "illegal_insurance": {
        "over half in all": (nineteen(dealer="AD KC").insure("4").insure("4"), "18.00"),
        "no ace": (nineteen().insure("5"), "25.00"),
        "not offered": (nineteen(table(insurance=False), "AD KC").insure("5"), "5.00"),
        "after acting": (nineteen(dealer="AD KC").stand().insure("5"), "5.00"),
        "after the reveal": (nineteen(dealer="AD KC").reveal("KC").insure("5"), "5.00"),
        "even money on 19": (nineteen(dealer="AD KC").even_money(), "0.00"),
    },
    "late_bet": {
        "raised": (nineteen().bet("90"), "110.00"),
        "withdrawn": (nineteen().withdraw("4"), "20.00"),
    },
    "bet_outside_limits": {
        "below": (nineteen(table(min_bet="15")), "20.00"),
        "above in all": (nineteen(table(max_bet="15").bet()), "40.00"),
    },
    "bet_not_offered": {"unlisted": (nineteen(bet("5", kind="lucky")), "25.00")},
    "incomplete": {
        "no hole card": (nineteen(dealer="TD ??"), HELD),
        "no second card": (nineteen(table(hole_card="none"), "TD"), HELD),
        "after a hit": (eleven().hit(), HELD),
        "after a double": (eleven().double(), HELD),
        "after a split": (pair().card("TC"), HELD),
        "a blackjack under a ten": (bet().deal("AS KH", dealer="TD ??"), HELD),
        "insured and bust": (nineteen(dealer="AD ??").insure("5").card("5C"), HELD),
        "a side bet": (bet(kind="21+3").card("AS 2S"), HELD),
    },
    "stray_event": {
        "an empty box": (nineteen().card("5C", box=2), "20.00"),
        "no such hand": (nineteen().hit(hand=2), "20.00"),
        "more withdrawn than staked": (nineteen().withdraw("11"), "20.00"),
        "a card after the end": (nineteen().end().draw("3C"), "20.00"),
        "a void after the end": (nineteen().end().void(), "20.00"),
    },
}


@pytest.mark.parametrize(
    ("code", "round_", "owed"),
    [
        pytest.param(code, *case, id=f"{code}: {name}")
        for code, cases in FAULTS.items()
        for name, case in cases.items()
    ],
)
def test_a_fault_is_flagged_and_the_round_settled_as_the_rules_say(code, round_, owed):
    round_.end()
    assert (round_.findings, round_.owed) == ([code], [owed])
    assert round_.status == ("held" if owed is HELD else "settled")
    assert round_.shown("fr")["summary"] != round_.shown("en")["summary"]


def test_the_dealer_may_draw_on_when_no_hand_is_live():
    assert nineteen().card("5C").draw("2C 9C 4C").end().findings == []


def test_a_finding_names_the_event_at_fault():
    assert nineteen().draw("3C").end().reckoning.findings[0].event == "e-6"


def test_faults_before_a_hold_stay():
    assert nineteen(dealer="TD 6C").bet("5").end().findings == ["late_bet", "dealer_stood_early"]


def test_after_a_hold_stakes_and_strays_are_still_flagged_but_moves_are_not():
    changed = nineteen().reveal("9C").double().bet("5").end()
    assert changed.findings == ["card_changed", "late_bet"]
    assert nineteen(dealer="TD 6C").end().draw("5C").findings == [
        "dealer_stood_early",
        "stray_event",
    ]


def test_a_void_returns_every_stake_and_is_late_once_a_box_has_acted():
    assert (nineteen().void().findings, nineteen().void().status) == ([], "void")
    late = table("reported").bet().deal("6S 5H", dealer="TD 8C").double().void()
    assert (late.findings, late.owed, late.each("paid")) == (["late_void"], ["20.00"], ["20.00"])


def test_a_round_that_the_table_left_is_held_until_its_end_comes():
    round_ = nineteen()
    round_.dossier.abandoned = Mark("next-round", 5)
    assert (round_.status, round_.findings) == ("held", ["incomplete"])
    assert (round_.end().status, round_.findings) == ("settled", [])


def test_an_impossible_card_is_told_only_once_the_round_is_over():
    round_ = nineteen()
    round_.dossier.impossible = (Mark("e-5", 5, "8C"),)
    assert round_.findings == []
    assert (round_.end().findings, round_.owed) == (["impossible_card"], ["20.00"])


def test_a_late_withdrawal_counts_as_paid():
    round_ = nineteen(table("reported")).withdraw("4").pay("16").end()
    assert (round_.each("paid"), round_.findings) == (["20.00"], ["late_bet"])


def test_a_stray_payout_counts_as_paid():
    round_ = nineteen().pay("5", box=2).end()
    assert (round_.each("due"), round_.findings) == (["0.00", "-5.00"], ["stray_event", "mispaid"])


def test_a_table_that_reports_payouts_and_sends_none_paid_nothing():
    assert nineteen(table("reported")).end().findings == ["mispaid"]


def test_a_bet_paid_by_the_cashier_is_mispaid_only_once_something_was_paid():
    round_ = nineteen(table("cashier")).end()
    assert (round_.findings, round_.each("due")) == ([], ["20.00"])
    assert round_.cashier_pays("15").findings == ["mispaid"]
    assert round_.cashier_pays("5").findings == []
