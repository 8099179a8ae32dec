"""A leap second, and the gaming day to which a clock that was reset belongs."""

import json

import pytest

from pitbook.compliance.issuing import issue_requested
from pitbook.files.event_rows import read_event_rows
from pitbook.files.options import ReadOptions
from tests.console.reader import Reader
from tests.support.feed import Feed

BEFORE_MIDNIGHT = "2016-12-31T23:59:59.999999Z"
FIRST = "1969-12-31"


@pytest.fixture
def book_settings():
    return {"timezone": "Europe/Paris"}


def opening(at):
    return {"id": "e-1", "type": "table_opened", "table": "BJ-1", "currency": "EUR", "at": at}


def stored_times(caller):
    return [event["at"] for event in caller("operator").all("/tables/BJ-1/events")]


def test_a_leap_second_is_the_last_moment_before_it(caller):
    spellings = ["2016-12-31T23:59:60Z", "2016-12-31T23:59:60.5Z", "2017-01-01T05:29:60+05:30"]
    for at in spellings:
        assert caller("feed").post("/events", opening(at)).status_code == 200
    assert stored_times(caller) == [BEFORE_MIDNIGHT]


@pytest.mark.parametrize("time", ["12:00:60Z", "12:59:60Z", "23:59:61Z", "23:60:00Z"])
def test_no_other_minute_has_one(caller, time):
    answer = caller("feed").post("/events", opening(f"2016-12-31T{time}"))
    assert (answer.status_code, answer.json["errors"][0]["field"]) == (422, "at")


@pytest.mark.parametrize("at", ["2016-12-31T23:59:60Z", "31/12/2016 11:59:60 PM UTC"])
def test_a_cell_may_hold_one(tmp_path, at):
    (tmp_path / "file").write_text(f"type,at\nhit,{at}\n")
    ((_, event),) = read_event_rows(tmp_path / "file", ReadOptions())
    assert event["at"] == BEFORE_MIDNIGHT


def test_a_file_may_hold_one_in_local_time(tmp_path, pitbook, caller):
    (tmp_path / "file").write_text(json.dumps(opening("2017-01-01T00:59:60")))
    pitbook("import", str(tmp_path / "file"))
    assert stored_times(caller) == [BEFORE_MIDNIGHT]


def test_a_query_may_hold_one(play, caller):
    feed = Feed(start="2016-12-31T23:59:57Z")
    play(feed.open() + feed.round("1"))
    ana, leap = caller("operator"), "2016-12-31T23:59:60Z"
    assert [len(ana.all("/rounds", **{edge: leap})) for edge in ("from", "to")] == [0, 1]


@pytest.mark.slow
def test_the_last_day_of_1969_is_a_day_like_any_other(app, book, play, caller):
    feed = Feed(start="1970-01-01T00:00:00Z")
    play(feed.open(dealer="d-1", chips="100") + feed.round("1", paid="20") + feed.round("2"))
    user = caller("operator", "cashier", "compliance")
    span = {"from": FIRST, "to": FIRST}
    for query in ({"day": FIRST}, span, {"from": f"{FIRST}T06:00"}, {"from": f"{FIRST}T05:00Z"}):
        assert len(user.all("/rounds", **query)) == 2, query
    for path in ("/payouts", "/ledger/transfers", "/ledger/entries", "/ledger/balances", "/counts"):
        assert user.all(path, day=FIRST), path
    assert user.all("/wins", **span)
    statement = user.post("/reconciliations", data="table,round,amount\n", day=FIRST)
    assert statement.status_code == 201
    assert user.post(f"/reports/daily/{FIRST}").status_code == 202
    issue_requested(book)
    assert user.get(f"/reports/daily/{FIRST}").json["totals"][0]["rounds"] == 2
    for format in ("pdf", "xlsx", "csv", "zip"):
        assert user.get(f"/reports/daily/{FIRST}", format=format).status_code == 200
    reader = Reader(app, user)
    pages = [f"/{page}?day={FIRST}" for page in ("rounds", "counts", "due")]
    pages += [
        f"/reports/{FIRST}",
        "/reports?month=1969-12-01",
        f"/reports?month={FIRST}",
        f"/wins?from={FIRST}&to={FIRST}",
    ]
    pages += [f"/rounds?from={FIRST}T06:00", "/tables/BJ-1/rounds/1"]
    assert {page: reader.get(page).status_code for page in pages} == dict.fromkeys(pages, 200)
