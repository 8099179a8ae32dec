"""A round that lacks a piece is put right by one amendment, typed where the page offers it."""

import re
from html import unescape

import pytest

from tests.console.reader import Reader, hidden_fields, words
from tests.support.feed import Feed

ROUND = "/tables/BJ-1/rounds/1"


@pytest.fixture
def operator(app, caller):
    return Reader(app, caller("operator"))


def offered(page):
    """The names of the fields for what is missing, by their labels."""
    found = re.findall(r'name="(insert_\w+-piece-\d+)" aria-label="(.*?)"', page.text)
    return {unescape(label): name for name, label in found}


def amend(operator, caller, typed):
    """The round's bets, once what was typed under those labels has been approved."""
    page = operator.get(ROUND)
    form = {offered(page)[label]: text for label, text in typed.items()}
    form |= hidden_fields(page, "/amendments") | {"slot": []}
    proposed = operator.post(f"{ROUND}/amendments", reason="Video", **form)
    assert proposed.status_code == 303, words(proposed)
    assert "e-1" not in words(operator.get(proposed.location))
    second = caller("operator", name="second")
    assert second.post(f"{proposed.location}/approval").status_code == 200
    second.settle()
    played = second.get(ROUND).json
    assert [finding["code"] for finding in played["findings"]] in ([], ["mispaid"])
    return played["dealer_hand"]["cards"], [(bet["player"], bet["owed"]) for bet in played["bets"]]


def without(events, *cards):
    return [event for event in events if event.get("card") not in cards]


def test_the_dealers_lost_bust_card_goes_last_and_the_winner_wins(play, operator, caller):
    feed = Feed()
    play(feed.open() + without(feed.round("1", "TS 8H", "TD 6C KH"), "KH"))
    assert list(offered(operator.get(ROUND))) == ["The dealer's next cards"]
    outcome = amend(operator, caller, {"The dealer's next cards": "KH"})
    assert outcome == (["TD", "6C", "KH"], [("p-1", "20.00")])


def test_two_lost_cards_of_the_dealer_keep_their_order(play, operator, caller):
    feed = Feed()
    play(feed.open() + without(feed.round("1", "TS 8H", "TD 2C 4S KH"), "4S", "KH"))
    outcome = amend(operator, caller, {"The dealer's next cards": "4S KH"})
    assert outcome == (["TD", "2C", "4S", "KH"], [("p-1", "20.00")])


def test_a_lost_card_of_a_box_and_one_of_the_dealer(play, operator, caller):
    feed = Feed()
    play(feed.open() + without(feed.round("1", "TS 9H", "TD 6C 2H"), "9H", "2H"))
    typed = {"The next cards of box 1": "9H", "The dealer's next cards": "2H"}
    assert amend(operator, caller, typed) == (["TD", "6C", "2H"], [("p-1", "20.00")])


def test_a_lost_up_card_goes_before_the_hole_card(play, operator, caller):
    feed = Feed()
    play(feed.open() + without(feed.round("1", "TS 9H", "8D TC"), "8D"))
    outcome = amend(operator, caller, {"The dealer's up card": "8D"})
    assert outcome == (["8D", "TC"], [("p-1", "20.00")])


def test_a_lost_first_bet_goes_before_the_first_card(play, operator, caller):
    feed = Feed()
    play(feed.open() + feed.round("1")[1:])
    typed = {"The stake on box 1": "1,000.00", "The player on box 1": "p-7"}
    assert amend(operator, caller, typed) == (["9H", "TD"], [("p-7", "2500.00")])


def test_an_unnamed_hole_card_is_named(play, operator, caller):
    feed = Feed()
    opening, events = feed.open(), feed.deal("1", "TS 9H", "TD 8C")
    del events[-1]["card"]
    play(opening + events + feed.event("round_ended", round="1"))
    outcome = amend(operator, caller, {"The dealer's face-down card": "8C"})
    assert outcome == (["TD", "8C"], [("p-1", "20.00")])


def test_a_sound_round_is_offered_nothing_and_no_step_is_chosen_for_the_reader(play, operator):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="20.00"))
    assert offered(operator.get(ROUND)) == {}
    refused = operator.post(f"{ROUND}/what-if", insert="dealer_card", insert_value="K", after="")
    assert "Choose the step that it follows." in words(refused)


def test_a_refusal_names_a_field_by_its_label_and_not_its_path(app, play, caller):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    french = Reader(app, caller("operator"), "fr")
    said = words(french.post(f"{ROUND}/what-if", insert="payout_made", after="e-6"))
    assert "Montant : " in said
    assert "with." not in said


def test_a_cashiers_payout_can_be_typed_over(play, operator, caller):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="20.00"))
    payout = {"reference": "r", "table": "BJ-1", "round": "1", "box": 1, "amount": "5.00"}
    assert caller("cashier").post("/payouts", payout).status_code == 201
    page = operator.get(ROUND)
    number = re.search(r'name="value-(\d+)" aria-label="Cashier&#39;s payout"', page.text)[1]
    form = hidden_fields(page, "/amendments") | {"slot": number, f"value-{number}": "2"}
    assert "was paid 22.00 and is owed 25.00" in words(operator.post(f"{ROUND}/what-if", **form))


def test_the_other_languages_five_thousand_is_not_taken_for_five(play, operator, caller):
    play((feed := Feed()).open() + feed.round("1", paid="25.00"))
    adjusted = {"adjustment": "5.000", "bet": "1:p-1", "reason": "Promotion"}
    assert "can be read two ways" in words(operator.post(f"{ROUND}/amendments", **adjusted))
    assert caller("operator").all("/amendments") == []
