"""Goodwill on a dispute that has no round."""

import pytest

from pitbook.compliance.issuing import issue_requested
from pitbook.log.rebuilding import rebuild
from tests.support.books import projections
from tests.support.feed import Feed

GOODWILL = "/disputes/D-1/goodwill"
OFFER = {"amount": "20", "reason": "A drink was spilt."}


@pytest.fixture
def anna(play, caller):
    feed = Feed()
    play(feed.open() + feed.round("1", paid="25.00"))
    anna = caller("operator", name="anna")
    claim = {"table": "BJ-1", "at": "2026-03-14T23:00:00Z", "player": "p-9", "claim": "Rude."}
    assert anna.post("/disputes", claim).json["round"] is None
    return anna


@pytest.fixture
def ben(caller):
    return caller("operator", name="ben")


def balances(user):
    user.settle()
    wanted = ("goodwill", "goodwill_due", "cash", "table:BJ-1:win")
    held = {each["account"]: each["balance"] for each in user.all("/ledger/balances")}
    return [held.get(account) for account in wanted]


def test_goodwill_is_posted_once_a_second_person_approves_and_is_due_until_paid(
    anna, ben, caller, book, pitbook
):
    assert anna.post(GOODWILL, OFFER).json["cost"] == "0.00"
    assert anna.post(GOODWILL, OFFER).status_code == 409
    assert anna.post(f"{GOODWILL}/1/approval").status_code == 403
    assert balances(anna) == [None, None, None, "15.00"]
    assert [ben.post(f"{GOODWILL}/1/approval").status_code for _ in range(2)] == [200, 409]
    assert balances(anna) == ["20.00", "-20.00", None, "15.00"]
    assert len(anna.all("/disputes", status="goodwill_waiting")) == 1
    pay = [caller("cashier").post("/disputes/D-1/payout", {"amount": a}) for a in (25, 20, 20)]
    assert [answer.status_code for answer in pay] == [409, 200, 409]
    assert (pay[1].json["cost"], pay[1].json["goodwill_due"]) == ("20.00", "0.00")
    assert balances(anna) == ["20.00", "0.00", "-20.00", "15.00"]
    assert anna.all("/disputes", status="goodwill_waiting") == []
    before = projections(book)
    rebuild(book)
    assert projections(book) == before
    assert pitbook("verify").returncode == 0


def test_goodwill_that_is_withdrawn_or_rejected_posts_nothing(anna, ben):
    for number, user in enumerate((anna, ben), 1):
        anna.post(GOODWILL, OFFER)
        dispute = user.post(f"{GOODWILL}/{number}/rejection").json
    assert [each["status"] for each in dispute["goodwill"]] == ["withdrawn", "rejected"]
    assert ben.post(f"{GOODWILL}/1/approval").status_code == 409
    assert ben.post(f"{GOODWILL}/3/approval").status_code == 404
    assert balances(anna)[:2] == [None, None]


def test_goodwill_given_by_mistake_is_taken_back_by_two_people(anna, ben):
    anna.post(GOODWILL, OFFER)
    ben.post(f"{GOODWILL}/1/approval")
    assert anna.post("/disputes/D-1/round", {"table": "BJ-1", "round": "1"}).status_code == 409
    assert anna.post(GOODWILL, OFFER | {"amount": "-20.01"}).status_code == 409
    anna.post(GOODWILL, OFFER | {"amount": "-20"})
    assert ben.post(f"{GOODWILL}/2/approval").json["cost"] == "0.00"
    assert balances(anna)[:2] == ["0.00", "0.00"]


def test_an_amendment_cannot_strike_goodwill(anna, ben):
    anna.post(GOODWILL, OFFER)
    ben.post(f"{GOODWILL}/1/approval")
    granted = anna.all("/tables/BJ-1/events")[-1]
    strike = {
        "table": "BJ-1",
        "reason": "No",
        "changes": [{"op": "strike", "event": granted["id"]}],
    }
    assert (granted["type"], anna.post("/amendments", strike).status_code) == (
        "goodwill_granted",
        422,
    )


def test_the_report_and_the_evidence_show_goodwill(anna, ben, caller, book):
    anna.post(GOODWILL, OFFER)
    ben.post(f"{GOODWILL}/1/approval")
    anna.settle()
    caller("compliance").post("/reports/daily/2026-03-14")
    issue_requested(book)
    (row,) = caller("compliance").get("/reports/daily/2026-03-14").json["disputes"]
    assert row["cost"] == "20.00"
    pack = anna.get("/disputes/D-1/evidence").json
    assert OFFER["reason"] in [text["text"] for text in pack["texts"].values()]
    assert anna.get("/disputes/D-1/evidence", format="pdf").status_code == 200
