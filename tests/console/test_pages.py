"""What the floor, the search and the round's forms make of what they are given."""

import re
from datetime import UTC, datetime, timedelta
from html import unescape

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
    form = {"table": "BJ-1", "at": "2026-03-14 21:00", "claim": "My double won", "amount": "1.250"}
    answer = operator.post("/disputes", **form, has_no_round="true")
    assert answer.status_code == 422
    assert "My double won" in answer.text
    assert '"1.250" can be read two ways.' in words(answer)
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


@pytest.mark.parametrize(
    ("form", "owed"),
    [
        ({"remedy": "void"}, "10.00"),
        ({"bet": "1:p-1", "adjustment": "+2,50"}, "2.50"),
        ({"insert": "card", "after": "e-6", "insert_value": "4"}, "20.00"),
        ({"insert": "surrendered", "after": "e-6"}, "5.00"),
        (
            {
                "slot": 0,
                "was-0": "amount:10.00",
                "events-0": "e-2",
                "value-0": "30",
                "remedy": "refund",
            },
            "30.00",
        ),
    ],
)
def test_a_what_if_shows_what_would_be_owed_and_stores_nothing(play, operator, caller, form, owed):
    feed = Feed()
    play(feed.open() + feed.round("1", "TS 6D"))
    assert f"was paid 0.00 and is owed {owed}." in words(operator.post(f"{ROUND}/what-if", **form))
    assert caller("operator").all("/amendments") == []


@pytest.mark.parametrize(
    "form",
    [
        {"strike": "e-99"},
        {"strike": "e-\x00"},
        {"insert": "card", "insert_value": "4"},
        {"insert": "payout_made", "after": "e-6", "insert_box": "999999999", "insert_value": "4"},
        {"bet": "²:", "adjustment": "1"},
        {"bet": "1:\x00", "adjustment": "1e9999"},
        {"remedy": "enter"},
        {"slot": 0, "was-0": "\x00", "events-0": "e-2", "value-0": "1"},
    ],
)
def test_a_what_if_that_cannot_be_is_refused(play, operator, form):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    assert operator.post(f"{ROUND}/what-if", **form).status_code == 422


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (
            {"round": "1", "changes": [{"op": "replace", "event": "e-3", "with": {"card": "10♠"}}]},
            "falls by 5.00",
        ),
        ({"round": "1", "changes": [{"op": "adjust", "box": 1, "amount": 2.5}]}, "by +2.5"),
        (
            {
                "round": "1",
                "changes": [
                    {"op": "insert", "after": "e-2", "with": {"type": "bet_placed", "amount": 2.5}}
                ],
            },
            "insert: Box 1 stakes 2.50.",
        ),
        (
            {
                "from": "2026-03-14T19:00:00Z",
                "to": "2026-03-14T21:00:00Z",
                "changes": [{"op": "void"}],
            },
            "2 rounds",
        ),
        (
            {
                "changes": [
                    {"op": "replace", "event": "e-1", "with": {"rules": {"blackjack_pays": "6:5"}}}
                ]
            },
            "falls by 6.00",
        ),
        ({"changes": [{"op": "replace", "event": "e-1", "with": {"chips": "900"}}]}, "900.00"),
    ],
)
def test_an_amendment_from_the_api_is_shown_to_its_approver(play, operator, caller, body, shown):
    feed = Feed()
    play(feed.open(chips="1000") + feed.round("1") + feed.round("2"))
    proposed = caller("cashier").post("/amendments", {"table": "BJ-1", "reason": "Video", **body})
    path = f"/amendments/{proposed.json['id']}"
    assert shown in words(operator.get(path))
    assert operator.post(f"{path}/approval").status_code == 303
    assert "Approved" in words(operator.get(path))
    assert operator.get(ROUND).status_code == 200


def test_a_card_that_decides_a_held_round_is_told_in_words(app, play, operator, caller):
    feed = Feed()
    events = feed.round("1", "TS 8H", "TD 6C")
    play(feed.open() + events)
    card = {"type": "card_dealt", "to": "dealer", "card": "4h"}
    changes = [{"op": "insert", "after": events[-2]["id"], "with": card}]
    body = {"table": "BJ-1", "round": "1", "reason": "Video", "changes": changes}
    path = "/amendments/" + caller("cashier").post("/amendments", body).json["id"]
    assert "This decides a held round. Every bet got what it is owed" in words(operator.get(path))
    assert "insert: The dealer takes 4♥." in words(operator.get(path))
    french = Reader(app, caller("operator"), "fr")
    assert "Le croupier se donne 4♥." in words(french.get(path))


def test_the_count_sheet_does_not_wait_for_an_online_table(play, operator):
    online = Feed("LIVE-1")
    play(online.open(payouts="cashier") + online.round("1"))
    assert "No table has chips to count." in words(operator.get("/counts", day="2026-03-14"))
    play(Feed().open(chips="1000"))
    assert "1 table awaits its closer" in words(operator.get("/counts", day="2026-03-14"))


def test_a_stale_proposal_is_refused_on_its_own_page_and_can_be_rejected(
    app, play, operator, caller
):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    path = operator.post(f"{ROUND}/amendments", remedy="void", reason="Misdeal").location
    assert operator.post(f"{path}/approval").status_code == 403
    play(feed.event("payout_made", round="1", amount="25.00"))
    second = Reader(app, caller("operator", name="second"))
    refused = second.post(f"{path}/approval")
    assert (refused.status_code, "has gained an event" in words(refused)) == (409, True)
    second.post(f"{path}/rejection", reason="It was paid.")
    assert "It was rejected, so nothing moved." in words(second.get(path))


def test_ids_that_mean_something_in_an_address_still_reach_their_round(play, operator):
    feed = Feed("Salon é #1?")
    play(feed.open(currency="JPY") + feed.round("50% & more", bet="1000", paid="2500"))
    (path,) = re.findall('href="(/tables/[^"]+)"', operator.get("/rounds").text)
    assert "1,000 2,500 2,500 0" in words(operator.get(unescape(path)))


def test_a_very_long_round_is_replayed_a_part_at_a_time(play, operator):
    feed = Feed()
    events = feed.open()
    for _ in range(205):
        events += feed.event("bet_placed", round="1", amount="1.00")
    play(events + feed.event("round_ended", round="1"))
    parts = [operator.get(ROUND, start=start).text for start in (0, 200, 999)]
    assert [part.count("<template>") for part in parts] == [200, 6, 0]


def test_a_round_whose_every_event_is_struck_still_shows_them(app, play, operator, caller):
    feed = Feed()
    play(feed.open() + feed.round("1"))
    struck = [f"e-{number}" for number in range(2, 9)]
    path = operator.post(f"{ROUND}/amendments", strike=struck, reason="Never dealt").location
    Reader(app, caller("operator", name="second")).post(f"{path}/approval")
    assert words(operator.get(ROUND)).count("Struck") == 7
