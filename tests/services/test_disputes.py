"""Disputes through the API."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from pitbook.disputes.queries import of_day
from pitbook.log.blobs import blank
from pitbook.log.rebuilding import rebuild
from tests.support.books import projections
from tests.support.feed import Feed

CLAIM = {"table": "BJ-1", "round": "1", "claim": "My blackjack was paid even money."}
UPHELD = {"outcome": "upheld", "fault": "dealer", "reason": "The video agrees."}


@pytest.fixture
def operator(play, caller):
    feed = Feed()
    play(feed.open(dealer="d-17") + feed.round("1", paid="20.00") + feed.round("2", paid="25.00"))
    return caller("operator")


def test_a_dispute_takes_the_dealer_and_the_player_from_its_round(operator):
    answer = operator.post("/disputes", {**CLAIM, "box": 1, "amount": 5})
    assert answer.status_code == 201
    expected = {"id": "D-1", "status": "open", "dealer": "d-17", "player": "p-1", "amount": "5.00"}
    assert expected.items() <= answer.json.items()
    assert operator.get("/disputes/D-1").json == answer.json


@pytest.mark.parametrize(
    ("at", "found"), [("20:00:09", "1"), ("20:00:10", "2"), ("19:59:00", None), ("23:00:00", None)]
)
def test_a_time_finds_the_round_that_was_in_play(operator, at, found):
    claim = {"table": "BJ-1", "at": f"2026-03-14T{at}Z", "claim": "It was taken."}
    assert operator.post("/disputes", claim).json["round"] == found


@pytest.mark.parametrize(
    ("change", "status", "field"),
    [
        ({"round": None}, 422, "round"),
        ({"round": "9"}, 404, "round"),
        ({"table": "BJ-9"}, 404, "table"),
        ({"claim": " "}, 422, "claim"),
        ({"claim": "a\x00"}, 422, "claim"),
        ({"amount": "5.001"}, 422, "amount"),
        ({"box": 10**30}, 422, "box"),
        ({"at": "9999-12-31T23:59:59Z"}, 422, "at"),
        ({"at": "2100-01-01T00:00:00Z"}, 422, "at"),
    ],
)
def test_a_bad_claim_names_its_field_and_stores_nothing(operator, change, status, field):
    answer = operator.post("/disputes", CLAIM | change)
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (status, field)
    assert operator.all("/disputes") == []


def test_disputes_opened_at_once_are_numbered_without_a_gap(operator):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: operator.post("/disputes", CLAIM), range(8)))
    assert [each["id"] for each in operator.all("/disputes", limit=3)] == [
        f"D-{n}" for n in range(1, 9)
    ]


def test_racing_resolutions_resolve_once(operator):
    operator.post("/disputes", CLAIM)
    with ThreadPoolExecutor(4) as pool:
        answers = list(
            pool.map(lambda _: operator.post("/disputes/D-1/resolution", UPHELD), range(4))
        )
    assert sorted(answer.status_code for answer in answers) == [200, 409, 409, 409]
    assert operator.all("/disputes", status="open") == []
    assert operator.all("/disputes", status="resolved")[0]["outcome"] == "upheld"


def test_a_disputes_cost_is_what_its_approved_amendments_added(operator, caller):
    operator.post("/disputes", CLAIM)
    for amount in ("7.00", "2.50"):
        changes = [{"op": "adjust", "box": 1, "amount": amount}]
        body = {"table": "BJ-1", "round": "1", "reason": "Goodwill", "dispute": "D-1"}
        last = operator.post("/amendments", body | {"changes": changes}).json["id"]
    caller("operator", name="second").post(f"/amendments/{last}/approval")
    assert operator.get("/disputes/D-1").json["cost"] == "2.50"


def test_free_text_stays_out_of_the_log_so_that_it_can_be_blanked(operator, book, owner):
    digest = operator.post("/disputes", CLAIM | {"claim": "Mr Secret says so."}).json[
        "claim_digest"
    ]
    operator.post("/disputes/D-1/notes", {"note": "Secret called again."})
    operator.post("/disputes/D-1/resolution", UPHELD | {"reason": "Secret was right."})
    assert not [body for (body,) in owner.execute("SELECT body FROM events") if b"Secret" in body]
    assert "Secret" not in str(of_day(owner, date(2026, 3, 14))[0])
    blank(owner, digest)
    dispute = operator.get("/disputes/D-1").json
    assert (dispute["claim"], dispute["notes"][0]["text"]) == (None, "Secret called again.")


def test_a_rebuild_gives_the_same_disputes(operator, book):
    operator.post("/disputes", CLAIM)
    operator.post("/disputes/D-1/notes", {"text": "Asked for the video."})
    operator.post("/disputes/D-1/resolution", UPHELD)
    before = projections(book)
    rebuild(book)
    assert projections(book) == before
    assert len(before["dispute_notes"]) == 1


def test_a_dispute_that_the_book_lacks_takes_no_note(operator):
    assert operator.post("/disputes/D-1/notes", {"text": "Hello"}).status_code == 404


def test_amounts_are_in_the_unit_of_the_disputes_table(operator, play):
    feed = Feed("FINE-1")
    play(feed.open("USDC", decimals=8) + feed.round("1"))
    claim = CLAIM | {"table": "FINE-1"}
    dispute = operator.post("/disputes", claim | {"amount": "0.005"}).json
    assert (dispute["amount"], dispute["cost"]) == ("0.00500000", "0.00000000")
    assert operator.post("/disputes", claim | {"amount": "0.000000001"}).status_code == 422
