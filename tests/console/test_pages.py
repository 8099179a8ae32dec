"""What the floor, the search and the round's forms make of what they are given."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.console.reader import Reader, words
from tests.support.feed import Feed

ROUND = "/tables/BJ-1/rounds/1"


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris"}


@pytest.fixture
def operator(app, caller):
    return Reader(app, caller("operator"))


def rounds_in(answer):
    return list(dict.fromkeys(re.findall(r'href="/tables/[^/]+/rounds/([^"]+)"', answer.text)))


def entered(operator, play, dealer, stake="10", **more):
    form = {"table": "BJ-1", "round": "V-1", "at": "2026-03-14 22:00", "dealer": dealer}
    return operator.post(
        "/enter/verdict", **form, **{"box-0": 1, "stake-0": stake, "play-0": play}, **more
    )


def test_the_floor_ranks_mispays_by_size_and_tells_a_quiet_feed(play, operator):
    old, live = Feed(), Feed("BJ-2", (datetime.now(UTC) - timedelta(minutes=1)).isoformat())
    play(old.open() + old.round("small", paid="24.00") + old.round("large", paid="90.00"))
    play(old.round("medium", paid="20.00") + old.round("right", paid="25.00") + live.open())
    floor = operator.get("/floor")
    assert rounds_in(floor) == ["large", "medium", "small"]
    assert "Needs attention: 3 mispaid rounds, 1 quiet feed." in words(floor)
    assert re.findall(r"(BJ-\d) (Live|Feed quiet)", words(floor)) == [
        ("BJ-1", "Feed quiet"),
        ("BJ-2", "Live"),
    ]


def test_a_time_after_midnight_belongs_to_the_gaming_day_before(play, operator):
    feed = Feed(start="2026-03-15T00:20:00Z")
    play(feed.open())
    for name in ("a", "b", "c", "d"):
        play(feed.round(name))
        feed.at += timedelta(minutes=8)
    found = operator.get("/rounds", table="BJ-1", day="2026-03-14", time="1h29")
    assert rounds_in(found) == ["b", "c", "a"]
    assert "Round b at BJ-1 is the closest to 01:29:00" in words(found)


def test_a_search_in_the_repeated_hour_finds_both_readings(play, operator):
    feed = Feed(start="2025-10-26T00:30:00Z")
    play(feed.open() + feed.round("summer"))
    feed.at += timedelta(hours=1)
    play(feed.round("winter"))
    assert rounds_in(operator.get("/rounds", day="2025-10-25", time="02:30")) == [
        "winter",
        "summer",
    ]


@pytest.mark.parametrize(
    "query",
    [
        {"day": "0001-01-01"},
        {"day": "9999-12-31"},
        {"time": "25:00"},
        {"ago": "9" * 9},
        {"ago": "²"},
        {"cursor": "x"},
    ],
)
def test_a_bad_search_is_refused_on_its_own_form(operator, query):
    answer = operator.get("/rounds", **query)
    assert answer.status_code == 422
    assert "Find a round" in words(answer)


def test_french_pages_write_amounts_and_times_as_the_casino_does(app, play, caller):
    feed = Feed()
    play(feed.open() + feed.round("1", bet="1000.00", paid="2000.00"))
    page = words(Reader(app, caller("operator"), "fr").get(ROUND))
    assert "Reconstitution 8 étapes" in page
    assert "14 mars 2026, 21:00:02" in page
    assert "1 000,00 2 500,00 2 000,00 +500,00" in page


def test_a_hole_card_is_typed_once_and_corrected_in_both_its_events(play, operator, caller):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 9D", "9H TD", paid="10.00"))
    assert operator.get(ROUND).text.count('value="card:TD"') == 1
    slot = {"slot": 4, "was-4": "card:TD", "events-4": ["e-6", "e-7"], "value-4": "1h"}
    assert operator.post(f"{ROUND}/amendments", reason="Misread", **slot).status_code == 303
    (amendment,) = caller("operator").all("/amendments")
    assert [change["with"] for change in amendment["changes"]] == [{"card": "AH"}] * 2
    assert amendment["difference"] == "-10.00"


def test_a_refused_form_keeps_what_was_typed(play, operator, caller):
    play(Feed().open())
    form = {"table": "BJ-1", "at": "2026-03-14 21:00", "claim": "My double won", "amount": "1,250"}
    answer = operator.post("/disputes", **form)
    assert answer.status_code == 422
    assert "My double won" in answer.text
    assert '"1,250" can be read two ways.' in words(answer)
    assert caller("operator").all("/disputes") == []


@pytest.mark.parametrize(
    ("typed", "dealer", "staked", "owed"),
    [
        ("1S RH", "9 D", "10.00", "25.00"),
        ("6 5 x 10", "V 8", "20.00", "40.00"),
        ("6 5 x=2,50 10", "V 8", "12.50", "25.00"),
        ("8S 3H x TC / 8D KH", "9 10", "30.00", "40.00"),
        ("8 10/8 9/8 A", "10 8", "30.00", "30.00"),
        ("10 6 sur", "10", "10.00", "5.00"),
        ("10 9 ins=5", "A K", "15.00", "15.00"),
        ("A K even", "A K", "10.00", "20.00"),
        ("9H 9H pp=2", "10 7", "12.00", "72.00"),
    ],
)
def test_shorthand_is_judged_as_the_round_that_it_stands_for(
    play, operator, typed, dealer, staked, owed
):
    play(Feed().open(tracked=False))
    verdict = entered(operator, typed, dealer, **{"paid-0": owed})
    assert f"Box 1 {staked} {owed} {owed} 0.00" in words(verdict)
    assert "answer tone-good" in verdict.text


@pytest.mark.parametrize(
    ("typed", "more", "cause"),
    [
        ("10 11", {}, '"11" is no card.'),
        ("8 8 / x", {}, "A hand starts with a card"),
        ("10 9", {"box-1": 1, "stake-1": "5", "play-1": "7 7"}, "Box 1 is typed twice."),
        ("10\x009", {}, "NUL"),
    ],
)
def test_shorthand_that_cannot_be_read_names_the_cause(play, operator, typed, more, cause):
    play(Feed().open())
    answer = entered(operator, typed, "10 8", **more)
    assert answer.status_code == 422
    assert cause in words(answer)
