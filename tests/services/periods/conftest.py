from datetime import UTC, datetime

import pytest

from tests.support.feed import Feed


@pytest.fixture
def this_month(book):
    return f"{book.calendar.day_of(datetime.now(UTC)):%Y-%m}"


@pytest.fixture
def officer(caller):
    return caller("compliance", name="cleo")


@pytest.fixture
def close(officer, caller):
    def propose_and_approve(month="2026-03"):
        proposed = officer.post(f"/periods/{month}/closing")
        assert proposed.status_code == 201, proposed.text
        approved = caller("operator", name="omar").post(f"/periods/{month}/closing/approval")
        assert approved.status_code == 200, approved.text
        return approved.json

    return propose_and_approve


@pytest.fixture
def approve(caller):
    def approve_and_settle(proposed):
        assert proposed.status_code == 201, proposed.text
        name = proposed.json["id"]
        approved = caller("operator", name="omar").post(f"/amendments/{name}/approval")
        assert approved.status_code == 200, approved.text
        caller("feed").settle()
        return name

    return approve_and_settle


@pytest.fixture
def void(caller, approve):
    def void_round(round, table="BJ-1"):
        body = {"table": table, "round": round, "reason": "Misdeal", "changes": [{"op": "void"}]}
        return approve(caller("operator", name="olga").post("/amendments", body))

    return void_round


@pytest.fixture
def march(play):
    """BJ-1 keeps no chips and loses 15.00. BJ-4 has no feed, and wins 600.00 of 4,000.00."""
    fed, counted = Feed(), Feed("BJ-4", "2026-03-15T20:00:00Z")
    play(fed.open() + fed.round("1", paid="25.00"))
    play(
        counted.open(tracked=False, chips="10000.00")
        + counted.event("chips_bought", amount="4000.00")
        + counted.event("table_closed", chips="6600.00", day="2026-03-15")
        + counted.event("drop_counted", amount="4000.00", day="2026-03-15")
    )
    return fed
