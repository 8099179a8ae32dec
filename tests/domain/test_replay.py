from msgspec import structs

from pitbook.views.replay import replay
from pitbook_domain.book_events import Replace, Strike
from tests.domain.builder import bet, table


def steps(round_, **window):
    return replay(round_.reckoning, **window).steps


def test_moves_that_the_feed_left_out_are_marked_as_inferred():
    round_ = bet().deal("TS 4H", dealer="TD 6C").card("5C").draw("2C").end()
    inferred = [[move["move"] for move in step["inferred"]] for step in steps(round_)]
    assert inferred == [[], [], [], [], [], ["hit"], ["stood"], []]


def test_moves_that_were_sent_are_not_inferred():
    round_ = bet().deal("TS 4H", dealer="TD 8C").hit().card("5C").stand().end()
    assert not any(step["inferred"] for step in steps(round_))


def test_a_fault_is_shown_at_its_step():
    round_ = bet().deal("TS 9H", dealer="TD 8C").stand().draw("3C").end()
    (faulty,) = (step for step in steps(round_) if step["findings"])
    assert faulty["text"] == "The dealer takes 3♣."


def test_the_hole_card_is_turned_at_the_dealers_turn():
    round_ = bet().deal("TS 9H", dealer="TD 6C").stand().draw("2C").end()
    dealer = [step["table"]["dealer_hand"] for step in steps(round_)]
    assert dealer[5] == {"cards": ["TD", "??"], "total": 10}
    assert dealer[6] == {"cards": ["TD", "6C", "2C"], "total": 18}


def test_money_is_shown_as_it_moves():
    round_ = table("reported").bet().deal("6S 5H", dealer="TD 8C").double().card("9C").end()
    bets = [step["table"]["bets"][0] for step in steps(round_.pay("40"))]
    assert [(bet["staked"], bet["owed"], bet["paid"]) for bet in bets[4:]] == [
        ("10.00", None, "0.00"),
        ("20.00", None, "0.00"),
        ("20.00", None, "0.00"),
        ("20.00", "40.00", "0.00"),
        ("20.00", "40.00", "40.00"),
    ]


def test_amended_events_are_marked_and_keep_their_original():
    round_ = bet().deal("TS 7H", dealer="TD 8C").card("TC").end()
    nine = structs.replace(round_.dossier.events[2], card="9H")
    shown = steps(round_.amend(Replace("e-3", nine), Strike("e-6")))
    assert (shown[2]["event"]["card"], shown[2]["amended"]["original"]["card"]) == ("9H", "7H")
    assert shown[5]["amended"]["how"] == "struck"
    assert shown[-1]["table"]["hands"][0]["cards"] == ["TS", "9H"]


def test_a_crowded_box_is_shown_as_one_sum_a_window_at_a_time():
    round_ = table()
    for player in range(100):
        round_.bet(player=f"p-{player}")
    (last,) = steps(round_.deal("TS 9H", dealer="TD 8C").end(), start=104, limit=5)
    assert [(bet["staked"], bet["owed"]) for bet in last["table"]["bets"]] == [
        ("1000.00", "2000.00")
    ]
