"""`player=` at a common-hand table."""

import pytest

from tests.console.reader import Reader, words
from tests.support.online import common_hand, generous_round

ROUND = "/tables/ALL-1/rounds/1"


@pytest.fixture
def staff(play, caller):
    play(common_hand(120))
    return caller("operator", "cashier")


def test_a_round_its_search_result_and_its_replay_show_one_player(staff, play):
    alone = staff.get(ROUND, player="p-2")
    (bet,), (hand,) = alone.json["bets"], alone.json["hands"]
    assert (bet["currency"], bet["due"], hand["cards"]) == ("USD", "5.00", ["TS", "6D", "4C"])
    assert [finding["code"] for finding in alone.json["findings"]] == ["mispaid"]
    assert alone.json["only"] == {"player": "p-2", "of_bets": 120}
    assert staff.all("/rounds", player="p-2") == [alone.json]
    assert staff.get(ROUND, player="p-2", as_of="2100-01-01T00:00:00Z").json == alone.json
    assert len(alone.data) < 3000 < len(staff.get(ROUND).data)

    other = staff.get(ROUND, player="p-1").json
    assert other["findings"] == []
    assert "Every bet" not in other["summary"]

    replay = staff.get(f"{ROUND}/replay", player="p-2").json
    assert replay["total"] == len(replay["steps"]) == 10
    assert {hand["box"] for step in replay["steps"] for hand in step["table"]["hands"]} == {2}
    assert replay["steps"][-1]["table"]["bets"] == [bet]

    for path in (ROUND, f"{ROUND}/replay"):
        assert staff.get(path, player="nobody").status_code == 404

    # Where the players have seats, a search gives the whole round.
    play(generous_round())
    assert [len(found["bets"]) for found in staff.all("/rounds", player="ana")] == [4]


def test_the_page_of_a_crowd_is_short_and_leads_to_each_player(app, staff):
    reader = Reader(app, staff)
    whole = words(reader.get(ROUND))
    for said in ("80 boxes", "40 boxes", "And 99 more."):
        assert said in whole
    assert "Total · USD 600.00 USD 800.00 USD 795.00 USD +5.00 USD" in whole
    alone = words(reader.get(ROUND, player="p-4"))
    assert "This round has 120 bets." in alone
    assert "p-4" in alone
    assert "p-2" not in alone
    assert "nobody has no bet in this round." in words(reader.get(ROUND, player="nobody"))
    assert f"{ROUND}?player=p-4" in reader.get("/rounds", player="p-4").text
