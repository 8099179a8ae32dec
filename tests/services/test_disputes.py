"""Disputes through the API."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import pytest

from pitbook.disputes.events import DisputeResolved
from pitbook.disputes.history import History, Resolution, WhoAndWhen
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


def test_a_time_never_finds_a_round_that_only_another_patron_played(operator):
    claim = {"table": "BJ-1", "at": "2026-03-14T20:00:12Z", "claim": "It was taken."}
    assert operator.post("/disputes", claim | {"player": "p-2"}).json["round"] is None
    assert operator.post("/disputes", claim | {"box": 4}).json["round"] is None
    assert operator.post("/disputes", claim | {"player": "p-1"}).json["round"] == "2"
    assert operator.post("/disputes", claim | {"has_no_round": True}).json["round"] is None


def test_a_disputes_round_can_be_changed_and_its_evidence_follows(operator):
    operator.post("/disputes", CLAIM | {"amount": "5"})
    for _ in range(2):
        moved = operator.post("/disputes/D-1/round", {"table": "BJ-1", "round": "2", "box": 1}).json
    assert (moved["round"], moved["player"], moved["amount"]) == ("2", "p-1", "5.00")
    assert [each["round"] for each in moved["earlier_rounds"]] == ["1"]
    assert [each["id"] for each in operator.all("/disputes", table="BJ-1", round="2")] == ["D-1"]
    assert [each["round"] for each in operator.get("/disputes/D-1/evidence").json["rounds"]] == [
        "2"
    ]


def test_an_amendment_and_its_dispute_are_about_one_round(operator, caller):
    operator.post("/disputes", CLAIM)
    void = {"table": "BJ-1", "reason": "Misdeal", "dispute": "D-1", "changes": [{"op": "void"}]}
    refused = operator.post("/amendments", void | {"round": "2"})
    assert (refused.status_code, refused.json["errors"][0]["field"]) == (422, "dispute")
    amendment = operator.post("/amendments", void | {"round": "1"}).json["id"]
    to_two = {"table": "BJ-1", "round": "2"}
    assert operator.post("/disputes/D-1/round", to_two).status_code == 409
    caller("operator", name="second").post(f"/amendments/{amendment}/rejection")
    assert operator.post("/disputes/D-1/round", to_two).status_code == 200
    assert operator.post("/amendments", void | {"round": "1"}).status_code == 422
    assert operator.post("/amendments", void | {"round": "2"}).status_code == 201


def test_a_reopened_dispute_keeps_its_first_resolution(operator, book):
    operator.post("/disputes", CLAIM)
    ruling = {"reason": "The regulator found for the patron."}
    assert operator.post("/disputes/D-1/reopening", ruling).status_code == 409
    operator.post("/disputes/D-1/resolution", UPHELD | {"outcome": "rejected"})
    assert operator.post("/disputes/D-1/reopening", ruling).json["status"] == "open"
    assert operator.post("/disputes/D-1/reopening", ruling).status_code == 409
    dispute = operator.post("/disputes/D-1/resolution", UPHELD).json
    (first,) = dispute["earlier_resolutions"]
    assert (dispute["outcome"], first["outcome"]) == ("upheld", "rejected")
    assert first["reopened_because"] == ruling["reason"]
    before = projections(book)
    rebuild(book)
    assert projections(book) == before


def test_a_reopened_dispute_was_still_resolved_on_the_days_between():
    opened = datetime(2026, 3, 14, tzinfo=UTC)
    resolved, reopened = (WhoAndWhen("anna", opened + timedelta(days=n)) for n in (1, 30))
    first = Resolution(DisputeResolved("rejected", None, "digest"), resolved, (reopened, "why"))
    history = History(None, resolutions=[first])
    stood = [history.resolution_at(opened + timedelta(days=n)) for n in (1, 2, 30, 31)]
    assert stood == [None, first, first, None]


def attach(operator, content, name="still.html"):
    return operator.post("/disputes/D-1/attachments", data=content, name=name)


def test_an_attachment_is_only_ever_a_download_and_can_be_redacted(operator, caller):
    operator.post("/disputes", CLAIM)
    page = b"<script>alert(1)</script>"
    (file,) = attach(operator, page, "C:\\video\\Mr Secret.html").json["attachments"]
    assert (file["file_name"], file["size"]) == ("Mr Secret.html", len(page))
    got = operator.get("/disputes/D-1/attachments/1")
    assert (got.data, got.headers["Content-Type"]) == (page, "application/octet-stream")
    assert got.headers["Content-Disposition"] == "attachment; filename=D-1-attachment-1.html"
    caller("compliance").post("/redactions", {"dispute": "D-1"})
    (file,) = operator.get("/disputes/D-1").json["attachments"]
    assert (file["file_name"], file["redacted"]) == (None, True)
    assert operator.get("/disputes/D-1/attachments/1").status_code == 404


@pytest.mark.parametrize(("size", "status"), [(0, 422), ((25 << 20) + 1, 413), (27 << 20, 413)])
def test_an_empty_or_oversized_attachment_is_refused(operator, size, status):
    operator.post("/disputes", CLAIM)
    assert attach(operator, bytes(size)).status_code == status
    assert operator.get("/disputes/D-1").json["attachments"] == []
