"""Finding a round from what a patron remembers."""

import pytest

from pitbook.rounds.spellings import spellings
from tests.console.reader import Reader, words
from tests.support.feed import Feed


@pytest.fixture
def operator(app, caller):
    return Reader(app, caller("operator"))


def test_a_name_is_found_in_any_letter_case(play, owner):
    feed = Feed()
    names = ("p-2001", "P-2001", "p-20011", "p-200", "Zoé", "p_2001")
    rounds = [feed.round(f"R-{n}", player=name) for n, name in enumerate(names)]
    play(Feed(start="2026-03-14T19:00:00Z").event("table_opened", currency="EUR", id="opening"))
    play([event for events in rounds for event in events])
    assert spellings(owner, "player", "p-2001") == ["p-2001", "P-2001"]
    assert spellings(owner, "player", "ZOÉ") == ["Zoé"]
    assert spellings(owner, "player", "p-20") == []
    assert spellings(owner, "round", "r-3") == ["R-3"]
    assert spellings(owner, "table", "bj-1") == ["BJ-1"]


def test_search_takes_a_rounds_id_and_names_as_they_are_typed(operator, play):
    feed = Feed()
    play(feed.open(dealer="D-17") + feed.round("Ab1", player="p-2001") + feed.round("Ab2"))
    page = words(operator.get("/rounds", player="P-2001", dealer="d-17", round="aB1"))
    assert "Showing p-2001, as the book spells it." in page
    assert "BJ-1 · Ab1" in page
    assert "Ab2" not in page


def test_the_closest_round_is_right_on_a_floor_with_more_than_are_listed(
    operator, play, monkeypatch
):
    monkeypatch.setattr("pitbook.console.search.pages._ROUNDS_EACH_SIDE", 2)
    for table, start in (("A", "19:59:59"), ("B", "20:01:00"), ("C", "20:02:00")):
        feed = Feed(table, f"2026-03-14T{start}Z")
        play(feed.open() + feed.round("1") + feed.round("2") + feed.round("3"))
    page = words(operator.get("/rounds", day="2026-03-14", time="20:00"))
    assert "Round 1 at A is the closest" in page
    assert "Only the 2 closest rounds are listed." in page


@pytest.mark.parametrize("other", [{"day": "2026-03-14"}, {"time": "21:40"}])
def test_minutes_that_contradict_the_day_or_the_time_are_refused(operator, other):
    assert operator.get("/rounds", ago="10", **other).status_code == 422


def test_opposite_mispays_do_not_cancel(operator, play):
    feed = Feed()
    events = feed.open() + feed.event("bet_placed", round="1", box=1, player="p-2", amount="10.00")
    events += feed.deal("1") + feed.event("card_revealed", round="1", to="dealer", card="TD")
    for player, amount in (("p-1", "20.00"), ("p-2", "30.00")):
        events += feed.event("payout_made", round="1", box=1, player=player, amount=amount)
    play(events + feed.event("round_ended", round="1"))
    assert "+5.00 −5.00" in words(operator.get("/rounds"))
    assert "Due 5.00 Overpaid 5.00" in words(operator.get("/tables/BJ-1/rounds/1"))
